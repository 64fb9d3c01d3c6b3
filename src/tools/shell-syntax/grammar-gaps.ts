import type { Node } from 'web-tree-sitter';

const wordLike = /^(string|concatenation|heredoc_body|heredoc_redirect)$/;
const oneLine = /^(command|file_redirect|herestring_redirect|redirected_statement)$/;

/** The grammar was written to colour text, and in places reads a script otherwise than bash does. This finds them. */
export function differsFromBash(root: Node, source: string): boolean {
  if (root.hasError || !isBlank(source.slice(0, root.startIndex) + source.slice(root.endIndex))) return true;
  const nodes = [root];
  for (const node of nodes) {
    if (isMisread(node, source) || (!wordLike.test(node.type) && skipsText(node, source))) return true;
    for (const child of node.children) nodes.push(child);
  }
  return false;
}

const isBlank = (text: string) => /^([ \t\n]|\\\n)*$/.test(text);

function isMisread(node: Node, source: string): boolean {
  const before = source[node.startIndex - 1] ?? '\n';
  switch (node.type) {
    case 'comment':
      return !/[ \t\n;]/.test(before) || source[node.startIndex - 2] === '\\';
    // `{name}>file` sets a variable.
    case 'file_redirect':
    case 'herestring_redirect':
      return before === '}';
    case 'compound_statement':
      return !/^\{\s/.test(node.text);
    case 'command_substitution':
      return /^\s*(`.*[`\\].*`$|\$\(\(|\$`)/s.test(node.text);
    case 'heredoc_redirect':
      return before === '}' || isMisreadDocument(node, source);
    default:
      return false;
  }
}

/** Text between two tokens that is not white space, or a break between words that bash does not see. */
function skipsText({ type, children }: Node, source: string): boolean {
  return children.slice(1).some((child, index) => {
    const gap = source.slice(children[index]?.endIndex, child.startIndex);
    const space = gap.replaceAll('\\\n', '');
    if (!isBlank(gap) || (gap !== '' && space === '')) return true;
    if (!oneLine.test(type)) return false;
    const betweenWords = children[index]?.isNamed && child.isNamed && !child.type.endsWith('_redirect');
    return space.includes('\n') || (space === '' && betweenWords);
  });
}

function isMisreadDocument({ children }: Node, source: string): boolean {
  const [start, end] = ['heredoc_start', 'heredoc_end'].map((type) => children.find((child) => child.type === type));
  const [, quote, name] = /^(['"]?)(\w+)\1$/.exec(start?.text ?? '') ?? [];
  if (!start || !end || !name || !/\s/.test(source[start.endIndex] ?? '')) return true;
  const from = source.indexOf('\n', start.endIndex);
  const rest = children.filter(
    (child) => child.startIndex >= start.endIndex && !/^heredoc_(body|end)$/.test(child.type),
  );
  const restText = rest.map(({ text }) => text).join('');
  const sameRest = restText.replace(/[ \t]/g, '') === source.slice(start.endIndex, from).replace(/[ \t]/g, '');
  const length = `${source}\n`.slice(from).indexOf(`\n${name}\n`);
  if (!sameRest || length === -1 || from + length + 1 !== end.startIndex) return true;
  return !quote && /[$`\\]/.test(source.slice(from, from + length));
}
