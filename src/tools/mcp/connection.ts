import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { version } from '../../../package.json';
import { fetchAt } from '../../gateway/transport.ts';
import type { Environment } from '../../store/home.ts';
import { clip } from '../../text/clip.ts';
import { messageOf, UserError } from '../../text/user-error.ts';
import { cleanSchema } from './clean-schema.ts';
import type { Launch } from './launch.ts';
import { stdioTransport } from './stdio-transport.ts';
import type { Listed } from './tool-lists.ts';

export type Reply = { text: string; failed: boolean };

export type Connection = {
  /** Resolves with the server's tools once it has answered. */
  ready: Promise<Listed[]>;
  call(tool: string, args: Record<string, unknown>, signal: AbortSignal, timeoutMs: number): Promise<Reply>;
  close(): void;
};

const startTimeoutMs = 60_000;
const maxDescriptionLength = 2000;

/** Starts or reaches a server. `onClosed` is called once it is of no more use, for whatever reason. */
export async function connect(launch: Launch, env: Environment, onClosed: () => void): Promise<Connection> {
  const transport =
    'url' in launch
      ? new StreamableHTTPClientTransport(new URL(launch.url), {
          requestInit: { headers: launch.headers },
          fetch: await fetchAt(launch.url, true, env),
        })
      : stdioTransport(launch);
  const client = new Client({ name: 'weft', version });
  client.onclose = onClosed;

  function close(): void {
    onClosed();
    transport.close().catch(() => {});
  }

  const isTimeout = (error: unknown) => error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;

  /** Servers and HTTP libraries quote what they were given. */
  function explain(error: unknown, timeoutMs: number, ended: boolean): UserError {
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
    const said = ended && 'lastWords' in transport ? transport.lastWords() : '';
    const reason = isTimeout(error) ? `no answer came in ${timeoutMs / 1000} seconds` : messageOf(error) + cause;
    const text = launch.secrets
      .filter((secret) => secret.length >= 8)
      .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), said ? `${reason}. It said: ${said}` : reason);
    return new UserError(clip(text, 600).replace(/\s+/g, ' '));
  }

  async function greet(): Promise<Listed[]> {
    try {
      await client.connect(transport, { timeout: startTimeoutMs });
      const { tools } = await client.listTools(undefined, { timeout: startTimeoutMs });
      return [...new Map(tools.map((tool) => [tool.name, tool])).values()].map((tool) => ({
        name: tool.name,
        description: clip(tool.description || tool.title || tool.name, maxDescriptionLength),
        parameters: cleanSchema(tool.inputSchema),
      }));
    } catch (error) {
      close();
      throw explain(error, startTimeoutMs, true);
    }
  }

  return {
    ready: greet(),
    close,
    async call(name, args, signal, timeout) {
      try {
        const result = await client.callTool({ name, arguments: args }, { signal, timeout });
        return { text: textOf(result), failed: result.isError === true };
      } catch (error) {
        signal.throwIfAborted();
        // The next call connects afresh, which also mends an HTTP session that the server has forgotten.
        const broken = !(error instanceof ProtocolError || isTimeout(error));
        if (broken) close();
        throw explain(error, timeout, broken);
      }
    },
  };
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `[${part.name}: ${part.uri}]`;
    if (part.type !== 'resource') return `[${part.mimeType}, not shown]`;
    return 'text' in part.resource ? part.resource.text : `[${part.resource.uri}, not shown]`;
  });
  return parts.join('\n') || (structuredContent === undefined ? '' : JSON.stringify(structuredContent));
}
