import { expect, test } from 'vitest';
import { linksIn } from '../../src/text/addresses.ts';

test.each(['use notes.md', 'README.txt and report.pdf', 'src/main.rs, main.rs:12', 'ask about Node.js', 'no.thanks'])(
  '%j holds no link',
  (reply) => expect(linksIn(reply)).toEqual([]),
);

test.each(['nodejs.org', 'bbc.co.uk', 'docs.rs/serde', 'www.gov.md', 'example.com:8443'])(
  '%j is a link, with its scheme or without',
  (site) => {
    expect(linksIn(`notes.md and ${site}.`)).toEqual([`https://${site}`]);
    expect(linksIn(`https://${site}`)).toEqual([`https://${site}`]);
  },
);
