import { modelNamed } from './ollama.ts';
import { demand, tokens } from './wire.ts';

/** The answer to a request for embeddings in Ollama's protocol or OpenAI's; nothing for any other request. */
export function embeddings(path, body, fake) {
  if (path !== '/api/embed' && !path.endsWith('/v1/embeddings')) return undefined;
  const { model, input } = body;
  demand(
    input.every((text) => text !== ''),
    'input cannot be an empty string',
  );
  if (path === '/api/embed')
    demand(modelNamed(model, fake).capabilities.includes('embedding'), 'this model does not support embeddings');
  const vectors = input.map((text) => fake.embed(text));
  const used = tokens(input.join(''));
  fake.embedded.push({ ...body, tokens: used });
  if (path === '/api/embed') return { model, embeddings: vectors, prompt_eval_count: used };
  const data = vectors.map((embedding, index) => ({ object: 'embedding', index, embedding }));
  return { object: 'list', model, data, usage: { prompt_tokens: used, total_tokens: used } };
}
