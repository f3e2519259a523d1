// Rewrites a command so that one pattern covers its spellings, and does not fire on text that is only talked about.

const raw = String.raw;

const HEREDOC = raw`<<-? ?(?<quote>['"])(?<end>\w+)\k<quote>(?=\n)[^]{0,20000}?\n\k<end>(?=\n|$)`;
const MESSAGE_HEREDOC = raw`"\$\(cat <<'(?<last>\w+)'(?=\n)(?:(?!\n\k<last>\n)[^]){0,20000}\n\k<last>\n\s*\)"`;
const QUOTED = raw`'[^']*'|"[^"\\]*(?:\\[^][^"\\]*)*"`;
const PIECE = raw`${MESSAGE_HEREDOC}|${HEREDOC}|${QUOTED}|\\[^]|\t`;

const NOTES = raw`>>? *(?:\S*\.(?:md|txt)|\.gitignore)`;
/** Each is the start of a command whose next argument is text for people, or something to search for. */
const BEFORE_PROSE = [
  raw`git .* (?:-a?m|--message|--grep|-[SG]|-F -)[ =]?`,
  raw`gh .* (?:-[tb]|--title|--body|--notes)[ =]`,
  raw`(?:git grep|e?grep|rg)(?: -[rnilwvoqscEFPIHR]+| -[ABC] ?\d+)*(?: -e)? `,
  raw`cat ${NOTES} `,
].join("|");

/** Between two items of an argument list in Python, JavaScript or the like. */
const LIST_COMMA = /(\\?["']),\s{0,40}\[?\s{0,40}\1/g;
const PLAIN_WORD = /^(["'])[\w./~${}-]+\1$/;
const HEAD_LENGTH = 300;

/** `head` is the command up to this piece of it, and `tail` what follows. */
function isProse(head: string, piece: string, tail: string): boolean {
  const runsSomething =
    piece.startsWith('"') && /\$\(|`/.test(piece) && !new RegExp(`^${MESSAGE_HEREDOC}$`).test(piece);
  if (runsSomething) return false;
  if (new RegExp(`^ *(?:${BEFORE_PROSE})$`).test(head)) return true;
  return /^ *echo $/.test(head) && new RegExp(raw`^ *(?:${NOTES} *)?(?:$|[\n;]|&&)`).test(tail);
}

function rewrite(head: string, piece: string, tail: string): string {
  if (piece === "\t") return " ";
  if (piece === "\\\n") return "";
  if (piece.startsWith("\\")) return /(?:^| )$/.test(head) && /\w/.test(piece) ? piece.slice(1) : piece;
  if (isProse(head, piece, tail)) return '"…"';
  // After `sh -c`, the quote is what marks the start of a command.
  return PLAIN_WORD.test(piece) && !/ -\w*c $/.test(head) ? piece.slice(1, -1) : piece;
}

/** Drops needless quotes and escapes, joins argument lists, and blanks messages and search terms. */
function asRun(command: string): string {
  if (!/["'\\\t]/.test(command)) return command;
  const text = command.replace(LIST_COMMA, " ");
  let [result, head, done] = ["", "", 0];
  for (const { 0: piece, index } of text.matchAll(new RegExp(PIECE, "g"))) {
    const between = text.slice(done, index);
    const separator = Math.max(...[..."\n;&|"].map((mark) => between.lastIndexOf(mark)));
    head = (separator < 0 ? head : "") + between.slice(separator + 1);
    done = index + piece.length;
    const plain = head.length > HEAD_LENGTH ? piece : rewrite(head, piece, text.slice(done, done + HEAD_LENGTH));
    result += between + plain;
    head += plain;
  }
  return result + text.slice(done);
}

export const commandsAsRun = (texts: string[]): string[] => texts.map(asRun);
