import assert from "node:assert/strict";
import { test } from "node:test";
import { withoutConstraints } from "./schemas";

test("constraints go at every depth, and a key that is named like one stays", () => {
  const schema = {
    required: ["pattern"],
    additionalProperties: false,
    properties: { pattern: { description: "A key.", type: "array", minItems: 1, items: { type: "string", pattern: "a" } } },
    $defs: { levels: { additionalProperties: { enum: ["off"], minLength: 1 } } },
  };
  assert.deepEqual(withoutConstraints(schema), {
    additionalProperties: true,
    properties: { pattern: { description: "A key.", type: "array", items: { type: "string" } } },
    $defs: { levels: { additionalProperties: { enum: ["off"] } } },
  });
});
