// The tests run in one process, so that they share one browser and one build of each program.
import { after, afterEach } from "node:test";
import "./night.js";
import "./games.js";
import "./rough.js";
import "./demonstration.js";
import { stopPrograms } from "./programs.js";
import { closeChromium } from "./visitor.js";

afterEach(stopPrograms);
after(closeChromium);
