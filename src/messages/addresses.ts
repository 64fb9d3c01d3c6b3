const maxLength = 254;
const address = /^[\p{L}\p{N}_][\p{L}\p{N}.!#$%&'+/=?^_~-]*@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u;

const isAddress = (word: string) => word.length <= maxLength && address.test(word);

/** Every whole address in free text, in lower case. */
export function addressesIn(text: string): string[] {
  return (text.match(/[^\s<>(),;:"“”‘[\]`*|]+/g) ?? [])
    .filter((word) => word.length <= maxLength && word.includes('@'))
    .map((word) => word.replace(/^'|(['’]s)?[.!?'’…]*$/g, '').toLowerCase())
    .filter(isAddress);
}

/** The address in `a@b` or `Name <a@b>`. */
export function readMailbox(text: string): string | undefined {
  const bare = /^[^<>@:\r\n]*<([^<>]*)>$/.exec(text.trim())?.[1] ?? text.trim();
  return isAddress(bare) ? bare : undefined;
}

/** Each entry of a list of recipients, whether an address or only a name. */
export const recipientsIn = (text: string): string[] =>
  text
    .replace(/"[^"\r\n@]*"(?=\s*[^\s,;]+@)/g, '')
    .split(/[,;]| and | & (?![^,;@]*<)/)
    .map((part) => part.trim())
    .filter(Boolean);

/** The addresses of a list of recipients. Nothing unless it is such a list and no more, with an address for each. */
export function readRecipients(text: string): string[] | undefined {
  const found = recipientsIn(text).map(readMailbox);
  return found.length > 0 && found.every((each) => each !== undefined) ? [...new Set(found)] : undefined;
}
