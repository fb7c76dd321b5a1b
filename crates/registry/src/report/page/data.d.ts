// The data that html.rs puts in the page: an `Index`, and lists of `Decision`, `Signal` (as an
// array) and `PackedRow`. `ScanRecord` is a line of `skillsift scan`.

export type Severity = "error" | "warning" | "note";

export interface Index {
  toolVersion: string;
  summary: string;
  kinds: string[];
  verdicts: [verdict: string, meaning: string][];
  signalKinds: [kind: string, title: string, meaning: string][];
  meanings: Record<string, { finds: string; why: string }>;
  unread: string[];
  /** The report was made with a file of decisions, though that may be empty. */
  hasDecisions: boolean;
  current: Tables;
  /** Those of the earlier scan, if there is one. */
  removed: Tables | null;
}

export interface Tables {
  scans: ScanFile[];
  publishers: string[];
  hosts: string[];
  rules: RuleUse[];
  /** Of places in `hosts` or in `rules`. */
  lists: number[][];
}

export interface ScanFile {
  file: string;
  info: {
    date: string;
    tool: string;
    directory: string;
    sources: string[];
    publisher_root: string | null;
    hosts: string[];
    config: string | null;
  } | null;
}

export interface RuleUse {
  rule: string;
  severity: Severity;
  screening: boolean;
  decisive: boolean;
}

export interface Signal {
  kind: string;
  label: string;
  rule: string | null;
  keys: string[];
  /** The places of rows. */
  members: number[];
}

/** The numbers are places in the lists of `Index` and `Tables`. */
export type PackedRow = [
  path: string,
  name: string | null,
  pin: string,
  places: [kind: number, verdict: number, publisher: number | null, rules: number, hosts: number],
  rarities: Rarities | null,
];

export type Rarities = [
  hasOnlyFlags: boolean,
  flags: [finding: number, rule: number, pin: string][],
  plugin: number | null,
  change: Change | null,
];

export interface Change {
  change: string;
  newly_flagged: boolean;
  earlier_verdict?: string;
  new_findings?: number[];
}

export interface Row {
  place: number;
  path: string;
  name: string | null;
  title: string;
  kind: string;
  verdict: string;
  publisher: string | null;
  rules: RuleUse[];
  hosts: string[];
  pin: string;
  flags: Flag[];
  hasOnlyFlags: boolean;
  /** The place of the plugin that it is part of. */
  plugin: number | null;
  change: string;
  newlyFlagged: boolean;
  earlierVerdict: string | null;
  newFindings: number[];
  status: Decision["decision"] | "not-needed";
  /** The one that gives it that status. */
  decision: Decision | undefined;
}

/** A finding that can be decided on, with its place in the record. */
export interface Flag {
  used: RuleUse;
  place: number;
  pin: string;
}

export interface Decision {
  decision: "accepted" | "rejected" | "undecided";
  path: string;
  name: string | null;
  publisher: string | null;
  on: "package" | "finding";
  verdict?: string;
  rules?: string[];
  rule?: string;
  pin: string;
  note: string;
  date: string;
}

export interface Place {
  path: string;
  line: number;
}

export interface ScanRecord {
  path: string;
  digest: string | null;
  effects: string[];
  findings: Finding[];
  description?: string | null;
  declared_effects?: string[] | null;
  contacts?: string[];
  evidence?: { contacts: Record<string, Place & { excerpt: string }> };
  load_commands?: (Place & { excerpt: string })[];
  starts?: (Place & { kind: string; name: string; action: string })[];
  permissions?: (Place & { excerpt: string })[];
  tokens?: { listing: number; body: number };
  files?: number;
  not_screened?: { path: string; reason: string }[];
  passages?: Passage[];
  omitted?: number;
}

export interface Finding extends Place {
  column: number;
  rule: string;
  severity: Severity;
  message: string;
  excerpt?: string | null;
  payload?: string | null;
}

export interface Passage extends Place {
  column: number;
  rule: string;
  lines: { number: number; parts: { text: string; mark?: string }[] }[];
}
