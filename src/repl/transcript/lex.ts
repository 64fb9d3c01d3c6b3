import { Lexer, type Token } from 'marked';

/** Finding where a mark is closed searches the rest of its text, so the cost is marks times length, or worse. */
const maxInlineCost = 300_000;
const maxOpenLinks = 40;

const countIn = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;
const isCheap = (text: string) =>
  (countIn(text, /[*_~`[<\\@]/g) + 20) * text.length <= maxInlineCost && countIn(text, /\]\(/g) <= maxOpenLinks;

class BoundedLexer extends Lexer {
  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if (isCheap(text)) return super.inlineTokens(text, tokens);
    for (const line of text.split(/(?<=\n)/)) {
      if (isCheap(line)) super.inlineTokens(line, tokens);
      else tokens.push({ type: 'text', raw: line, text: line });
    }
    return tokens;
  }
}

/** A paragraph that would take long is read line by line, and such a line is left as plain text. */
export const lex = (text: string): Token[] => new BoundedLexer().lex(text);
