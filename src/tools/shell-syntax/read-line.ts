import type { Node } from 'web-tree-sitter';
import { parserFor } from '../../repo/grammars.ts';
import { Findings, type ShellLine } from './findings.ts';
import { differsFromBash } from './grammar-gaps.ts';
import { literal, type Word, type WordScope, wordsOf } from './words.ts';

const maxDepth = 100;
const maxRounds = 200;
const sequence =
  /^(program|list|compound_statement|do_group|negated_command|if_statement|elif_clause|else_clause|variable_assignments)$/;
const subshell = /^(subshell|pipeline|command_substitution|process_substitution)$/;
const isRedirect = ({ type }: Node) => type.endsWith('_redirect');

/** Works out from its syntax tree what a bash script would do in `folder`. `known` holds the variables that it is given. */
export async function readLine(script: string, folder: string, known: Record<string, string> = {}): Promise<ShellLine> {
  const parser = await parserFor('bash');
  const findings = new Findings(folder, (inner) => {
    // Another shell does not see this one's variables.
    const outer = scope.variables;
    scope.variables = new Map();
    take(inner);
    scope.variables = outer;
  });
  const scope: WordScope = {
    variables: new Map(Object.entries(known)),
    folders: () => findings.folders,
    visit,
    doubt: () => findings.doubt(),
  };
  let depth = 0;
  let rounds = 0;

  function take(source: string): void {
    const tree = parser.parse(source);
    if (!tree || differsFromBash(tree.rootNode, source)) findings.doubt();
    if (tree) visit(tree.rootNode);
    tree?.delete();
  }

  function visit(node: Node): void {
    const { folder: before, folders, trail } = findings;
    const steps = trail.length;
    if (++depth > maxDepth) findings.doubt();
    else visitStatement(node);
    depth--;
    if (subshell.test(node.type)) findings.folder = before;
    // A `cd` may fail or be passed over.
    if (trail.length > steps && !mustHaveSucceeded(node))
      findings.folders = [...new Set([...folders, ...trail.slice(steps)])];
  }

  function visitStatement(node: Node): void {
    const { type, namedChildren: children } = node;
    if (type === 'comment') return;
    if (type === 'command') visitCommand(node, []);
    else if (type === 'redirected_statement') visitRedirected(children);
    else if (isRedirect(node)) visitRedirected([node]);
    else if (type === 'for_statement') visitLoop(node);
    else if (type === 'variable_assignment') findings.command(assignment(node));
    else if (type === 'test_command' && /^\[\[? +(! +)?-[a-z] +[^\s<>]+ +]]?$/.test(node.text) && operandOf(node)) {
      const flag = node.descendantsOfType('test_operator').map(({ text }) => literal(text));
      findings.command([literal('test'), ...flag, ...wordsOf(operandOf(node) as Node, scope)]);
    } else {
      if (!sequence.test(type) && !subshell.test(type)) {
        // It is known neither to be harmless nor to hide nothing, but the commands in it still count.
        if (/^(while_statement|function_definition|declaration_command)$/.test(type))
          findings.line.parts.push({ text: node.text, harmless: false });
        else findings.doubt();
      }
      for (const child of children) visit(child);
    }
  }

  function assignment(node: Node): Word[] {
    const [name, value] = [node.childForFieldName('name'), node.childForFieldName('value')];
    if (name?.type !== 'variable_name') findings.doubt();
    const [word] = value ? wordsOf(value, scope) : [literal('')];
    if (name && scope.variables.has(name.text)) findings.doubt();
    return [{ source: node.text, value: word?.value === undefined ? undefined : `${name?.text}=${word.value}` }];
  }

  function visitCommand({ namedChildren }: Node, redirects: Node[]): void {
    const words = [...namedChildren, ...redirects].flatMap((child) => {
      if (isRedirect(child)) return visitRedirect(child);
      return child.type === 'variable_assignment' ? assignment(child) : wordsOf(child, scope);
    });
    findings.command(words);
  }

  function visitRedirected(children: Node[]): void {
    const [body] = children.filter((child) => !isRedirect(child));
    const redirects = children.filter(isRedirect);
    if (body?.type === 'command') visitCommand(body, redirects);
    else {
      if (body) visit(body);
      if (redirects.flatMap(visitRedirect).length > 0) findings.doubt();
    }
    // The grammar puts the rest of the line inside a here-document.
    for (const { namedChildren } of redirects.filter(({ type }) => type === 'heredoc_redirect'))
      for (const child of namedChildren) {
        if (child.type === 'heredoc_body') child.descendantsOfType('command_substitution').forEach(visit);
        else if (!child.type.startsWith('heredoc_')) visit(child);
      }
  }

  /** Gives the words after the target, which the grammar takes for the redirect's and bash for the command's. */
  function visitRedirect(node: Node): Word[] {
    if (node.type === 'heredoc_redirect') return [];
    const [target = [], ...rest] = node.namedChildren
      .filter(({ type }) => type !== 'file_descriptor')
      .map((child) => wordsOf(child, scope));
    const operator = node.children.find(({ isNamed }) => !isNamed)?.text ?? '';
    if (operator.endsWith('-')) return [...target, ...rest.flat()];
    for (const word of target) {
      if (operator !== '<<<') findings.redirect(operator, word);
      else findings.command([literal('echo'), word]);
    }
    return rest.flat();
  }

  function visitLoop(node: Node): void {
    const name = node.childForFieldName('variable')?.text ?? '';
    const values = node.childrenForFieldName('value').flatMap((child) => wordsOf(child, scope));
    const body = node.childForFieldName('body');
    const outer = scope.variables;
    // Upper-case names, such as PATH, mean something to the shell and its programs.
    if (!body || !/^[a-z][a-z\d_]*$/.test(name) || outer.has(name) || !node.text.startsWith('for')) findings.doubt();
    rounds += values.length;
    const told = values.length > 0 && rounds <= maxRounds && values.every(({ value }) => value !== undefined);
    if (!told) findings.line.parts.push({ text: node.text, harmless: false });
    for (const { value } of told ? values : [{ value: undefined }]) {
      if (value !== undefined) scope.variables = new Map(outer).set(name, value);
      if (body) visit(body);
    }
    scope.variables = outer;
  }

  take(script);
  const { reads, searches, writes } = findings.line;
  return {
    ...findings.line,
    reads: [...new Set(reads)],
    searches: [...new Set(searches)],
    writes: [...new Set(writes)],
  };
}

const operandOf = (test: Node) => test.descendantsOfType('test_operator')[0]?.nextNamedSibling;

/** Whether what follows runs only if this `cd`, or this chain, has done its work in the same shell. */
function mustHaveSucceeded(node: Node): boolean {
  const before = node.tree.rootNode.text.slice(0, node.startIndex - node.tree.rootNode.startIndex).trimEnd();
  const moves = node.type === 'list' || (node.type === 'command' && node.text.startsWith('cd '));
  return moves && node.nextSibling?.type === '&&' && !/([|!]|\|&)$/.test(before);
}
