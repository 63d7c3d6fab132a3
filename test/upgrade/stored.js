import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = 'test/upgrade/releases';

export const RELEASES = readdirSync(FOLDER);

export const rowsOf = (release) => JSON.parse(readFileSync(`${FOLDER}/${release}/database.json`, 'utf8'));

/** A ticket as that release stored it, in the state that `states.js` has under this name. */
export const storedBy = (release, name) => rowsOf(release).tickets.find(({ id }) => id === name).ticket;
