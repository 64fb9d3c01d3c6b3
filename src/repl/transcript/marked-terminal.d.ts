// The package has no types, and those published for it describe a highlighter that it no longer uses.
declare module 'marked-terminal' {
  import { Renderer } from 'marked';

  export default class TerminalRenderer extends Renderer {
    constructor(
      styles: object,
      highlighting: { ignoreIllegals: boolean; theme: Record<string, (text: string) => string> },
    );
  }
}
