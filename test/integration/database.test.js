import { sql } from 'kysely';
import { Assembly } from '../../baton.ts';
import { migrate } from '../../store/migrations.ts';
import { MIGRATIONS } from '../../store/schema.ts';
import { freshEnvironment } from '../support/environment.js';

// `npm run test:production` shows the same behind a real pooler, and beside running workers.

let baton;
afterEach(() => baton.close());

async function databaseWith(env) {
  baton = new Assembly({ env: { ...(await freshEnvironment()), ...env } });
  return baton.store.db;
}

async function preparedAfter(db, statements) {
  return db.connection().execute(async (session) => {
    for (let index = 0; index < statements; index++)
      await sql`select ${'text'}, ${sql.lit(index)}`.execute(session);
    return (await sql`select from pg_prepared_statements`.execute(session)).rows.length;
  });
}

test('statements are prepared, up to a limit', async () => {
  expect(await preparedAfter(await databaseWith({}), 1010)).toBe(1000);
});

test('none is prepared with BATON_PREPARED_STATEMENTS=false', async () => {
  expect(await preparedAfter(await databaseWith({ BATON_PREPARED_STATEMENTS: 'false' }), 3)).toBe(0);
});

test('another value of the setting is refused', async () => {
  await expect(databaseWith({ BATON_PREPARED_STATEMENTS: 'no' })).rejects.toThrow('must be true or false');
});

test('a session that has lost a statement gives an error that names the setting', async () => {
  const db = await databaseWith({});
  await db.connection().execute(async (session) => {
    await sql`select ${'text'}`.execute(session);
    await sql`deallocate all`.execute(session);
    await expect(sql`select ${'text'}`.execute(session)).rejects.toThrow('BATON_PREPARED_STATEMENTS=false');
  });
});

test('migrations that start together run once', async () => {
  const db = await databaseWith({});
  const ran = await Promise.all([migrate(db), migrate(db), migrate(db)]);
  expect(ran.flat()).toEqual(Object.keys(MIGRATIONS));
});

test('a migration that loses a deadlock is run again', async () => {
  const db = await databaseWith({});
  const [first, ...rest] = Object.keys(MIGRATIONS);
  await migrate(db, first);
  await sql`
    create sequence inserts;
    create function lose_once() returns trigger language plpgsql as $$ begin
      if nextval('inserts') = 2 then raise deadlock_detected; end if;
      return new;
    end $$;
    create trigger lose_once before insert on kysely_migration for each row execute function lose_once()`.execute(
    db,
  );
  expect(await migrate(db)).toEqual(rest);
});
