// Turns flowvet's JSON Schemas into those that the extension registers.

/** The server reports these faults itself, by the user's config, so VS Code must not mark them again. */
const constraints = new Set(["required", "pattern", "minLength", "minItems", "minProperties", "x-expected"]);

export type Schema = { [keyword: string]: unknown };

/** Keeps what completion and hover need: keys, descriptions, types and choices. */
export function withoutConstraints(schema: Schema): Schema {
  const kept: Schema = {};
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === "properties" || keyword === "$defs") {
      const named = Object.entries(value as Record<string, Schema>);
      kept[keyword] = Object.fromEntries(named.map(([name, inner]) => [name, withoutConstraints(inner)]));
    } else if (keyword === "items" || keyword === "additionalProperties") {
      kept[keyword] = typeof value === "boolean" ? true : withoutConstraints(value as Schema);
    } else if (!constraints.has(keyword)) {
      kept[keyword] = value;
    }
  }
  return kept;
}
