import { stringify } from 'yaml';
import { createProject } from '../tests/support/project.ts';
import { chain, criticalPath, fanOut, type Shape, uneven } from './engine/shapes.ts';
import { interleave, ratios, report } from './measure.ts';

type Kind = (step: Shape[number]) => object;
const read: Kind = () => ({ tool: 'read', with: { path: 'note.txt' } });
const write: Kind = ({ id }) => ({ tool: 'write', with: { path: `${id}.txt`, content: id } });
const command: Kind = ({ ms }) => ({ run: ms > 0 ? `sleep ${ms / 1000}` : 'true' });
const placing: Kind = ({ needs }) => ({ run: needs.length > 0 ? 'echo {{ steps.s0.output }}' : 'true' });

/** The built binary from launch to exit, and the run's own share of that. */
async function time(shape: Shape, kind: Kind, args = ['run', 'w.yaml', '--permissions', 'all']) {
  const steps = shape.map((step) => ({ id: step.id, needs: step.needs, ...kind(step) }));
  const project = await createProject({
    protocol: 'none',
    files: { 'note.txt': 'note', 'w.yaml': stringify({ name: 'w', steps }) },
  });
  try {
    const { stdout, durationMs } = await project.weft([...args, '--json'], { reject: true });
    return { whole: durationMs, run: JSON.parse(stdout).durationMs };
  } finally {
    await project.dispose();
  }
}
const whole =
  (...args: Parameters<typeof time>) =>
  async () =>
    (await time(...args)).whole;

const check = ['workflow', 'check', 'w.yaml'];
const times = await interleave({
  overPath: async (seed) => (await time(uneven(seed), command)).run / criticalPath(uneven(seed)),
  one: whole(chain(1), read),
  chain: whole(chain(1000), read),
  longChain: whole(chain(10_000), read),
  fanOut: whole(fanOut(1000), read),
  writes: whole(chain(100), write),
  commands: whole(chain(100), command),
  wideCommands: whole(fanOut(100), command),
  check: whole(chain(1000), placing, check),
  longCheck: whole(chain(10_000), placing, check),
});

report('30 uneven `sleep` commands, over the critical path', times.overPath, 'x');
console.log('  From launch to exit:');
report('One `read` step', times.one, 'ms');
report('Chain of 1,000 `read` steps', times.chain, 'ms');
report('Chain of 10,000', times.longChain, 'ms');
report('10,000 over 1,000', ratios(times.longChain, times.chain), 'x', 12);
report('Fan-out of 1,000 `read` steps', times.fanOut, 'ms');
report('Chain of 100 `write` steps', times.writes, 'ms');
report('Chain of 100 commands', times.commands, 'ms');
report('Fan-out of 100 commands', times.wideCommands, 'ms');
report('Validating 1,000 steps', times.check, 'ms');
report('Validating 10,000', times.longCheck, 'ms');
report('10,000 over 1,000', ratios(times.longCheck, times.check), 'x', 12);
