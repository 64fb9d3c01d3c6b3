import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  createWriteStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import envPaths from 'env-paths';
import { execa } from 'execa';

const files = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'model.safetensors',
];
const chatModel = { model: 'HuggingFaceTB/SmolLM2-135M-Instruct', files };
const embeddingModel = {
  model: 'sentence-transformers/all-MiniLM-L6-v2',
  files: [...files, 'modules.json', '1_Pooling/config.json'],
};

const chatTemplate = `{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
`;

const turn = (role, text) => `<|im_start|>${role}\n${text}<|im_end|>\n`;

/** Ollama gives a model the tools capability when its template places `.Tools`, and learns the call's tag from it. */
const toolsPreamble = `{{ if .Tools }}{{ end }}{{ range .Messages }}{{ if false }}{{ if .ToolCalls }}<tool_call>{{ end }}{{ end }}{{ end }}`;
export const toolsTemplate = toolsPreamble + chatTemplate;

/**
 * The model is too small to choose a tool, but it copies well. This leads it to say `words`, and once there is a
 * tool's result, to say that.
 */
export function parrotTemplate(words) {
  const examples = (text) => (turn('user', 'Say it again.') + turn('assistant', text)).repeat(4);
  const result = '{{ range .Messages }}{{ if eq .Role "tool" }}{{ $say = .Content }}{{ end }}{{ end }}';
  return `${toolsPreamble}{{ $say := ${JSON.stringify(words)} }}${result}${examples('{{ $say }}')}${turn('user', 'Say it again.')}<|im_start|>assistant\n`;
}

/** Why the live tests cannot run here. */
export class Unavailable extends Error {}

/** A real Ollama server on a free loopback port, with a home of its own and one model: `smol`, or `all-minilm`. */
export async function startOllama({ embeddings = false } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'weft-ollama-'));
  const host = `127.0.0.1:${await freePort()}`;
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    OLLAMA_HOST: host,
    OLLAMA_MODELS: join(home, 'models'),
    OLLAMA_NO_CLOUD: '1',
  };
  const ollama = execa({ env, extendEnv: false, cwd: home });
  const server = ollama('ollama', ['serve'], { reject: false });
  async function stop() {
    server.kill();
    await server;
    rmSync(home, { recursive: true, force: true });
  }

  try {
    await new Promise((resolve, reject) => {
      server.stderr?.on('data', (text) => String(text).includes('Listening on') && resolve());
      server.then(({ code, message }) =>
        reject(code === 'ENOENT' ? new Unavailable('`ollama` is not on PATH') : new Error(message)),
      );
    });
    const create = async (name, lines) => {
      writeFileSync(join(home, 'Modelfile'), lines.join('\n'));
      await ollama('ollama', ['create', name, '--file', 'Modelfile']);
    };
    // The compatible endpoints override the temperature, but not top_k. Several threads crawl on a busy machine.
    const settings = ['PARAMETER stop <|im_end|>', 'PARAMETER top_k 1', 'PARAMETER num_thread 1'];
    if (embeddings) await importEmbedder(`http://${host}`);
    else await create('smol', [`FROM ${await download(chatModel)}`, `TEMPLATE """${chatTemplate}"""`, ...settings]);
    return {
      url: `http://${host}`,
      stop,
      /** The same weights under another name and template. */
      derive: (name, template) => create(name, ['FROM smol', `TEMPLATE """${template}"""`]),
      remove: (name) => ollama('ollama', ['rm', name]),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Through the API, since `ollama create` leaves out the subfolder that says how to pool. */
async function importEmbedder(url) {
  const folder = await download(embeddingModel);
  async function post(path, body) {
    const response = await fetch(`${url}/api/${path}`, { method: 'POST', body });
    if (!response.ok) throw new Error(await response.text());
  }
  const digests = {};
  for (const name of embeddingModel.files) {
    const bytes = readFileSync(join(folder, name));
    digests[name] = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
    await post(`blobs/${digests[name]}`, bytes);
  }
  await post(
    'create',
    JSON.stringify({ model: 'all-minilm', files: digests, parameters: { num_thread: 1 }, stream: false }),
  );
}

async function download({ model, files }) {
  const folder = join(process.env.WEFT_LIVE_CACHE ?? envPaths('weft-live-tests').cache, model);
  for (const name of files.filter((each) => !existsSync(join(folder, each)))) {
    const partial = join(folder, `${name}.part`);
    mkdirSync(dirname(partial), { recursive: true });
    try {
      const response = await fetch(`https://huggingface.co/${model}/resolve/main/${name}`);
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      await pipeline(response.body, createWriteStream(partial));
    } catch (error) {
      throw new Unavailable(`${model} cannot be downloaded: ${error.cause?.message ?? error.message}`);
    }
    renameSync(partial, join(folder, name));
  }
  return folder;
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}
