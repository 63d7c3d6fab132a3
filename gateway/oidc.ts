import * as client from 'openid-client';
import type { Logger } from 'pino';
import { describeFailure } from '../plumbing/http.ts';
import { hashOf } from '../store/secret-tokens.ts';
import type { ProviderAccount } from '../store/sessions.ts';
import { isFromEntra, nameIn, roleIn } from './oidc-claims.ts';
import type { OidcSettings } from './oidc-options.ts';
import { HttpProblem } from './problems.ts';

const REQUEST_LIMIT_SECONDS = 5;
const OUTAGE_CODES = ['OAUTH_TIMEOUT', 'OAUTH_RESPONSE_IS_NOT_CONFORM', 'OAUTH_RESPONSE_IS_NOT_JSON'];
const UNAVAILABLE = "The identity provider is not available. Try again later; the gateway's log says more.";
const ENTRA_REMEDY =
  'In Microsoft Entra, add the optional claims email and xms_edov to the ID token, and give the account an address in a verified domain.';

/**
 * Signs people in with OpenID Connect's authorization code flow. The gateway stores nothing between `start`
 * and `finish`: the browser's tab keeps the PKCE verifier, from which the state and the nonce are derived. So
 * any gateway can finish what another began.
 */
export class IdentityProvider {
  readonly #settings: OidcSettings;
  readonly #log: Logger;

  constructor(settings: OidcSettings, log: Logger) {
    this.#settings = settings;
    this.#log = log;
  }

  /** With `asksAgain`, the provider must ask for a login even if it remembers one in that browser. */
  async start(asksAgain: boolean): Promise<{ url: string; verifier: string }> {
    const verifier = client.randomPKCECodeVerifier();
    const url = client.buildAuthorizationUrl(await this.#discover(), {
      redirect_uri: this.#settings.redirectUrl.href,
      scope: this.#settings.scope,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      ...checksFor(verifier),
      ...(asksAgain && { prompt: 'login' }),
    });
    return { url: url.href, verifier };
  }

  /** `query` is what the provider added to the console's address. */
  async finish(query: string, verifier: string): Promise<ProviderAccount> {
    const provider = await this.#discover();
    const { name, role, isEntra } = await this.#redeem(provider, query, verifier).catch((error: unknown) => {
      throw this.#logged(error, problemFor(error));
    });
    if (name !== null) return { name, role };
    const { nameClaim } = this.#settings;
    const lacking = nameClaim === 'email' ? 'verified e-mail address' : `usable "${nameClaim}"`;
    const remedy = isEntra && nameClaim === 'email' ? ` ${ENTRA_REMEDY}` : '';
    throw new HttpProblem(403, `The identity provider gave no ${lacking} for this account.${remedy}`);
  }

  async #redeem(
    provider: client.Configuration,
    query: string,
    verifier: string,
  ): Promise<{ name: string | null; role: ProviderAccount['role']; isEntra: boolean }> {
    const settings = this.#settings;
    const { state, nonce } = checksFor(verifier);
    const address = Object.assign(new URL(settings.redirectUrl), { search: query });
    const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce };
    const tokens = await client.authorizationCodeGrant(provider, address, checks);
    const claims = tokens.claims();
    if (!claims) throw new Error('There is no ID token.');

    // Some providers put little more than the subject into an ID token.
    const isThin = nameIn(claims, settings) === null || !(settings.roleClaim in claims);
    const more =
      isThin && provider.serverMetadata().userinfo_endpoint
        ? await client.fetchUserInfo(provider, tokens.access_token, claims.sub)
        : {};
    return {
      name: nameIn(claims, settings) ?? nameIn(more, settings),
      role: roleIn(claims, settings) ?? roleIn(more, settings),
      isEntra: isFromEntra(claims),
    };
  }

  /** Asked each time, so that nobody is sent off to a provider that is down. */
  async #discover(): Promise<client.Configuration> {
    const { issuer, clientId, clientSecret } = this.#settings;
    const execute = issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [];
    try {
      return await client.discovery(issuer, clientId, clientSecret, undefined, {
        execute,
        timeout: REQUEST_LIMIT_SECONDS,
      });
    } catch (error) {
      throw this.#logged(error, new HttpProblem(503, UNAVAILABLE));
    }
  }

  #logged(error: unknown, problem: HttpProblem): HttpProblem {
    const { clientSecret } = this.#settings;
    // The library's own message says only what kind of thing went wrong.
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    const reason = refusalIn(error) ?? describeFailure(cause, clientSecret ? [clientSecret] : []);
    this.#log.warn({ reason }, 'A sign-in failed');
    return problem;
  }
}

/** Both appear in URLs, so they are hashes that do not give the verifier away. */
function checksFor(verifier: string): { state: string; nonce: string } {
  return { state: hashOf(`state ${verifier}`), nonce: hashOf(`nonce ${verifier}`) };
}

function problemFor(error: unknown): HttpProblem {
  const refusal = refusalIn(error);
  if (refusal) return new HttpProblem(403, `The identity provider refused the sign-in (${refusal}).`);
  if (error instanceof client.ClientError && error.code && !OUTAGE_CODES.includes(error.code))
    return new HttpProblem(400, "The sign-in could not be verified. Try again; the gateway's log says more.");
  return new HttpProblem(503, UNAVAILABLE);
}

/** OAuth's own code, such as `access_denied` or `invalid_client`. */
function refusalIn(error: unknown): string | undefined {
  if (error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError)
    return /^\w{1,50}$/.test(error.error) ? error.error : 'no known reason';
  if (error instanceof client.WWWAuthenticateChallengeError) return error.cause[0]?.parameters.error;
  return undefined;
}
