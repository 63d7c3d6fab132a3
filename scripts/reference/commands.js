import { readdirSync } from 'node:fs';
import { Command } from 'commander';
import { code, paragraphs, sentence, table } from './markdown.js';

const FOLDER = new URL('../../dist/cli/commands/', import.meta.url);
/** A flag that this many commands have is described once, ahead of them. */
const SHARED_FROM = 5;

export async function describeCommands() {
  const files = readdirSync(FOLDER).filter((name) => name.endsWith('.js'));
  const modules = await Promise.all(files.map((name) => import(new URL(name, FOLDER).href)));
  const commands = modules
    .flatMap((module) => Object.values(module))
    .filter((value) => value instanceof Command)
    .toSorted((a, b) => a.name().localeCompare(b.name()))
    .flatMap((command) => (command.commands.length > 0 ? command.commands : command));

  const options = commands.flatMap((command) => command.options);
  const alike = ({ flags, description }) =>
    options.filter((other) => other.flags === flags && other.description === description);
  const isShared = (option) => alike(option).length >= SHARED_FROM;

  function describe(command) {
    const name = ['baton', command.parent?.name(), command.name()].filter(Boolean).join(' ');
    const shared = command.options.filter(isShared).map(({ long }) => `[${long}]`);
    const own = command.options.filter((option) => !isShared(option));
    const usage = [name, ...command.registeredArguments.map(written), own.length > 0 && '[flags]', ...shared];
    return paragraphs(
      `### ${name}`,
      `${code(usage.filter(Boolean).join(' '))}`,
      sentence(command.description(), name),
      tableOf([...command.registeredArguments, ...own]),
    );
  }
  const shared = options.filter((option) => isShared(option) && alike(option)[0] === option);
  return paragraphs(tableOf(shared), commands.map(describe));
}

function written(input) {
  if (input.flags) return input.flags;
  const name = input.name() + (input.variadic ? '...' : '');
  return input.required ? `<${name}>` : `[${name}]`;
}

function tableOf(inputs) {
  const rows = inputs.map((input) => {
    const { mandatory, defaultValueDescription, defaultValue, description, argChoices, envVar } = input;
    const given = defaultValueDescription ?? defaultValue;
    const sentences = [
      sentence(description, written(input)),
      argChoices && `It is one of ${argChoices.map(code).join(', ')}.`,
      envVar && `${code(envVar)} sets it too.`,
    ];
    const byDefault = given === undefined ? '' : code(given);
    return [code(written(input)), mandatory ? 'required' : byDefault, sentences.filter(Boolean).join(' ')];
  });
  return table(['Argument or flag', 'Default', 'Description'], rows);
}
