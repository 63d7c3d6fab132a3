import OpenAI from 'openai';

export interface Endpoint {
  baseUrl: string;
  apiKey?: string | undefined;
}

/** Everything is spelled out, or the package would send what it finds in `OPENAI_*` to this server. */
export function clientFor({ baseUrl, apiKey }: Endpoint): OpenAI {
  return new OpenAI({
    baseURL: baseUrl,
    // The package insists on a key, though a local server needs none.
    apiKey: apiKey || 'none',
    organization: null,
    project: null,
    maxRetries: 0,
    logLevel: 'off',
  });
}
