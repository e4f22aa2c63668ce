// What the page and package worker say to each other, as its messages.go documents,
// and the views of package view.
import type { End as AuditEnd, Line, Problem } from "./glue/messages.js";

export type { Line, Problem };
export interface End extends AuditEnd { ledger?: Ledger }

export type Command =
  | { do: "home" | "watch" | "log" }
  | { do: "post"; post: Post }
  | { do: "forget"; invite: string }
  | { do: "open"; invite: string; relay: string }
  | { do: "host"; plan: Plan; name: string; relay: string; token: string }
  | { do: "practice"; plan: Plan }
  | { do: "sit"; name: string }
  | { do: "answer"; id: number; answer: Answer };

export type Send = (command: Command) => void;

export interface Message {
  home?: Home;
  terms?: Terms;
  invite?: Invite;
  notice?: { kind: "progress" | "warning" | "all-clear"; text: string };
  frame?: Frame;
  room?: Room;
  withdrawn?: number;
  end?: End;
  log?: boolean;
  refusal?: string;
  problem?: Problem;
}

export interface Plan { game: string; options: Record<string, string>; bots: number; seconds: number }
export interface Home { games: Game[]; tables: StoredTable[] }
export interface Game { name: string; title: string; options: GameOption[] }
export interface GameOption { name: string; help: string; kind: "number" | "switch" | "choice" | "parts"; default: string; min: number; max: number; choices: string[] | null }
export interface StoredTable { invite: string; title: string; name: string; since: number; over: boolean }
export interface Invite { table: string; own: string; play?: string; watch: string; code: string[] | null }
export interface Frame { view: View; played?: PlayedHand[]; steps: number }

export interface Terms {
  title: string;
  rules: string;
  seats: number;
  seconds: number;
  trust: string;
  risks: string[] | null;
  role: "visitor" | "player" | "watcher" | "practice" | "finished";
}

export interface Layout {
  title: string;
  stage?: string;
  seats: Seat[];
  order?: number[];
  piles?: Pile[];
  counters?: Counter[];
  note?: string;
}

export interface View extends Layout {
  seat: number;
  hand: number;
  room: Room;
  clock?: Clock;
  ledger?: Ledger;
  behind?: boolean;
  proved: boolean;
  shuffles: number;
  story: Line[] | null;
  news: Line[] | null;
  result?: string;
  standing?: string;
  verdict?: string;
  notice?: string;
  done?: boolean;
  out?: boolean;
  question?: Question;
  pause?: "beat" | "linger";
}

export interface Seat {
  name: string;
  presence?: "sitting out" | "away" | "gone";
  host?: boolean;
  timeouts?: number;
  turn?: boolean;
  dealer?: boolean;
  status?: string;
  counters?: Counter[];
  piles?: Pile[];
  note?: string;
}

export interface Counter { name: string; value: number; signed?: boolean; quiet?: boolean }
export interface Pile { name?: string; cards: string[] | null; stacked?: boolean; size?: number; sides?: number; note?: string }

export interface Question { id: number; title: string; prompt?: string; options: Option[]; cards?: Candidate[]; problem?: string }
export interface Option { name: string; label?: string; keys?: string[]; caution?: string; amount?: Amount; pick?: Pick; numbers?: boolean }
export interface Amount { label?: string; min: number; max: number; step?: number; presets?: { name: string; key?: string; amount: number }[] }
export interface Pick { from: string[] | null; min: number; max: number; ordered?: boolean; none?: string }
export interface Candidate { name: string; card: string; note?: string; refusal?: string; suggested?: boolean }
export interface Answer { choose: string; amount?: number; cards?: string[]; numbers?: number[] }

export interface Room { chairs?: number; phase?: "gathering" | "paused" | "short"; wait?: string; own?: string; posts?: PostOption[]; chat?: ChatLine[] }
export interface PostOption { name: string; label: string; urgent?: boolean; caution?: string; maxText?: number; targets?: { seat: number; name: string }[] }
export interface Post { post: string; text?: string; seat?: number }
export interface ChatLine { id: number; seat: number; name?: string; text: string }
export interface Clock { ends: number; length: number }
export interface PlayedHand { hand: number; table: Layout; story: Line[] | null; result: string }

export interface Ledger {
  accounts: { seat: number; name: string; bought: number; stack: number }[] | null;
  payments: { from: number; to: number; amount: number }[];
}
