// What the page and main_js.go say to each other. Package demo documents the fields.

export type Command = { do: "groups" } | { do: "deal"; group: string; players: number; fault: string; cheat: number };

export interface Message { groups?: string[]; step?: Step; hand?: Hand; milliseconds: number; error?: string }

export interface Step { seat: number; action: string; cards: number; deck?: string[]; cause?: string; reason?: string }

export interface Hand { views: (string[][] | null)[]; board: string[]; void?: string; witnesses: number; entries: number; bytes: number }
