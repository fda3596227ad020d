// Reads Cucumber JSON from standard input with Cucumber's converter, which throws on a file that fits no schema.
import { readFileSync } from "node:fs";
import { convert } from "@cucumber/cucumber-json-converter";

const scenarios = convert(JSON.parse(readFileSync(0, "utf8"))).features.flatMap(feature => feature.elements);
const verdictOf = steps => ["failed", "skipped"].find(status => steps.some(step => step.result.status === status)) ?? "passed";
console.log(JSON.stringify({
  verdicts: scenarios.map(({ name, steps }) => `${verdictOf(steps)}: ${name}`),
  messages: scenarios.flatMap(({ steps }) => steps.flatMap(step => step.result.error_message ?? [])),
}));
