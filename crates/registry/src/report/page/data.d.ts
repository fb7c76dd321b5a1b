// The data that html.rs puts in the page. `ScanRecord` is a line of `skillsift scan`.

export type Severity = "error" | "warning" | "note";

export interface Index {
  toolVersion: string;
  summary: string;
  recordsPerBlock: number;
  verdicts: { id: string; meaning: string; count: number }[];
  signalKinds: { id: string; title: string; meaning: string }[];
  topRules: { rule: string; screening: boolean; packages: number; errors: number }[];
  since: { new: number; changed: number; newly_flagged: number; removed: number } | null;
  unread: string[];
  publishers: string[];
  hosts: string[];
  contacts: string[];
  rules: { rule: string; severity: Severity; screening: boolean }[];
  signals: Signal[];
  rows: PackedRow[];
}

export interface Signal {
  kind: string;
  label: string;
  rule?: string;
  flagged: number;
  publishers: number;
  /** Places in `Index.rows`. */
  members: number[];
}

/** The numbers are places in the lists of `Index`. */
export type PackedRow = [
  path: string,
  name: string | null,
  kind: string,
  verdict: string,
  publisher: number | null,
  rules: number[],
  hosts: number[],
  contacts: number[],
  change: [content: string, newlyFlagged: boolean] | null,
];

export interface ScanRecord {
  path: string;
  package: string;
  description: string | null;
  digest: string | null;
  effects: string[];
  declared_effects: string[] | null;
  hosts: string[];
  contacts: string[];
  load_commands: { path: string; line: number; excerpt: string }[];
  tokens: { listing: number; body: number };
  files: number;
  not_screened: { path: string; reason: string }[];
  findings: Finding[];
  omitted?: number;
}

export interface Finding {
  path: string;
  line: number;
  rule: string;
  severity: Severity;
  message: string;
  help?: string | null;
  excerpt?: string | null;
}
