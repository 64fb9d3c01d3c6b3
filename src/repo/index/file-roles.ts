const testPaths = [
  /(^|\/)(tests?|__tests__|testdata|test-d|e2e)\/|^(specs?|testing)\//i,
  // Further down, `spec` and `testing` often name a part of the product: among its source, or as a package to import.
  /^(?!(.*\/)?(src|lib|app|pkg|internal)\/.*\b(specs?|testing)\/).*\/(specs?|testing)\/(?!.*\.(py|go|rs|java)$)/i,
  /[._-](test|spec|unittest|test-d)s?\.\w+$|\.(test|spec)\.[^/]*$/i,
  /(^|\/)(test_[^/]*|tests?\.\w+|spec\.[cm]?[jt]s|conftest\.py)$/i,
  // Node runs test-parser.js, but among a project's source such a name is more often about tests than one of them.
  /^(?!(.*\/)?(src|lib)\/)(.*\/)?tests?-[^/]*$/,
  /(Tests?|Spec|IT)\.(java|kt|groovy|[cf]s)$/,
];
const asidePath =
  /(^|\/)(_?vendor(ed)?|third[_-]?party|deps|external|_?examples?|samples?|demos?|docs|fuzz|bench(es|marks?)?|fixtures?|__fixtures__|__mocks__|testdata|dist|migrations)\/|(Benchmark|Example)\.java$/i;

export const isTestFile = (path: string): boolean => testPaths.some((pattern) => pattern.test(path));

/** The project's own working code: no test, example, vendored copy or generated file. */
export const isProductCode = ({ path, generated }: { path: string; generated?: true }): boolean =>
  // A Java package may well be called com.example.
  !generated && !isTestFile(path) && !asidePath.test(path.replace(/\/java\/.*\//, '/'));
