/** Replaces each secret with `[secret]`, also where it is URL-encoded or JSON-escaped. */
export function withoutSecrets(text: string, secrets: string[]): string {
  const spellings = secrets.flatMap((secret) => [
    secret,
    encodeURIComponent(secret),
    JSON.stringify(secret).slice(1, -1),
  ]);
  return spellings.reduce((result, secret) => result.replaceAll(secret, '[secret]'), text);
}
