// The files of a sentence model that knows two words, so that the real runtime is tested with no download.

const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >> 7)]);

/** Encodes [field number, value] pairs as a protocol buffer. */
const message = (...fields) =>
  Buffer.concat(
    fields.flatMap(([field, value]) =>
      typeof value === 'number'
        ? [Buffer.from([field << 3, ...varint(value)])]
        : [Buffer.from([(field << 3) | 2, ...varint(Buffer.byteLength(value))]), Buffer.from(value)],
    ),
  );

const [FLOAT, INT64] = [1, 7];
const port = (name, type) => message([1, name], [2, message([1, message([1, type])])]);
const table = Buffer.from(new Float32Array([0, 0, 1, 0, 0, 1]).buffer);

// One ONNX node, which looks each token up in the table.
// prettier-ignore
const graph = message(
  [1, message([1, 'table'], [1, 'input_ids'], [2, 'last_hidden_state'], [4, 'Gather'])],
  [2, 'tiny'],
  [5, message([1, 3], [1, 2], [2, FLOAT], [8, 'table'], [9, table])],
  [11, port('input_ids', INT64)],
  [11, port('attention_mask', INT64)],
  [12, port('last_hidden_state', FLOAT)],
);

export const TINY_MODEL = {
  'onnx/model.onnx': message([1, 8], [7, graph], [8, message([2, 13])]),
  'tokenizer_config.json': '{}',
  'tokenizer.json': JSON.stringify({
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: { type: 'Whitespace' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '?',
      continuing_subword_prefix: '##',
      vocab: { '?': 0, east: 1, north: 2 },
    },
  }),
};
