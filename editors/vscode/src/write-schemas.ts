// A build step: writes each schema that package.json registers, from the one of its name in schemas/.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { withoutConstraints } from "./schemas";

const { jsonValidation, yamlValidation } = JSON.parse(readFileSync("package.json", "utf8")).contributes;
const registered: { url: string }[] = [...jsonValidation, ...yamlValidation];
for (const { url } of registered) {
  const schema = JSON.parse(readFileSync(path.join("..", "..", "schemas", path.basename(url)), "utf8"));
  mkdirSync(path.dirname(url), { recursive: true });
  writeFileSync(url, JSON.stringify(withoutConstraints(schema)));
}
