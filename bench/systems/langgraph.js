import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { answer, deliver, route } from './turn.js';

const State = Annotation.Root({
  messages: Annotation({ reducer: (earlier, added) => [...earlier, ...added], default: () => [] }),
  owner: Annotation(),
});

const checkpointer = PostgresSaver.fromConnString(process.env.DATABASE_URL, { schema: 'langgraph' });
await checkpointer.setup();

const graph = new StateGraph(State)
  .addNode('route', async () => ({ owner: await route() }))
  .addNode('model', async ({ messages }) => ({
    messages: [{ role: 'assistant', content: await answer(messages) }],
  }))
  .addNode('deliver', ({ messages }, { configurable }) =>
    deliver(configurable.thread_id, messages.at(-1).content),
  )
  .addEdge(START, 'route')
  .addEdge('route', 'model')
  .addEdge('model', 'deliver')
  .addEdge('deliver', END)
  .compile({ checkpointer });

/** One run at a time on a thread, or a message would start from a stale checkpoint. */
const runs = new Map();
process.on('message', ({ ticketId, text }) => {
  const invoke = () =>
    graph.invoke({ messages: [{ role: 'user', content: text }] }, { configurable: { thread_id: ticketId } });
  runs.set(ticketId, (runs.get(ticketId) ?? Promise.resolve()).then(invoke));
});
process.send('ready');
