const whatIsThere = String.raw`it|this|that|everything|all|what\b.*|(the|this|my|our) ((existing|current|whole) \S+|project|app|application|code|codebase|repo|repository|program|library|package|crate|binary|cli|tool|server|site)`;

/** Each starts a clause that changes no code. "Build" does so only where it is said of what is there. */
const changesNothing = [
  new RegExp(String.raw`^((re)?build|make)( (${whatIsThere}))?( (again|first|as it is|from \w+))?$`),
  /^((re)?compile|run|start|launch|execute|try|test|prove|show (me )?(that|it|how|what)|demonstrate|verify|check|confirm|see|tell me|make sure)\b/,
  /^(add|write) (a |an |some |more )?([\w-]+ )?tests?($| (for|of|that|to)\b)/,
  /^(it (works|runs)|that|works|runs|prints|starts|without|with no|(change|add) nothing|(do not|don['’]t) (change|touch|edit|add))\b/,
];

/** Whether a job asks for more than to build, run or test what is there. In doubt, it does. */
export function asksForCode(job: string): boolean {
  return job
    .toLowerCase()
    .replace(/\b(please|just|only|(can|could) you)\b/g, '')
    .split(/[,;\n]|[.!?](?:\s|$)|\b(?:and|then|to(?= (?:prove|show|check|see|make sure)))\b/)
    .map((clause) => clause.replace(/\s+/g, ' ').trim())
    .some((clause) => clause !== '' && !changesNothing.some((pattern) => pattern.test(clause)));
}
