package source

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Hash8 is FlowMCP's content hash: the first 8 hex digits of SHA-256 over canonical JSON. The
// named top-level keys are left out. It fails on what JSON cannot hold, and on unknown values.
func Hash8(v *Value, without ...string) (string, error) {
	if v.Is(Object) && len(without) > 0 {
		kept := slices.DeleteFunc(slices.Clone(v.Fields), func(f Field) bool { return slices.Contains(without, f.Key) })
		v = &Value{Kind: Object, Open: v.Open, Fields: kept}
	}
	canonical, err := appendCanonical(nil, v)
	if err != nil {
		return "", err
	}
	return hash8Of(canonical), nil
}

// HashBytes is the hash8 of text as it stands.
func HashBytes(text string) string { return hash8Of([]byte(text)) }

func hash8Of(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:4])
}

// SchemaHash hashes a schema's main export. Handlers do not count.
func SchemaHash(main *Value) (string, error) { return Hash8(main, "schemaHash") }

// DefinitionHash hashes a selection's definition.
func DefinitionHash(definition *Value) (string, error) { return Hash8(definition, "selectionHash") }

// AboutHash hashes an About as FlowMCP's importer does. The specification says [HashBytes].
func AboutHash(text string) string {
	return HashBytes(`{"about":` + string(appendQuoted(nil, text)) + `}`)
}

// SkillHash hashes a skill export's name, content, type and level.
func SkillHash(skill *Value) (string, error) {
	hashed := &Value{Kind: Object, Open: !skill.Is(Object) || skill.Open}
	for _, key := range []string{"name", "body", "type", "level"} {
		v := skill.Get(key)
		if content := skill.Get("content"); key == "body" && content != nil {
			v = content
		}
		if v != nil {
			hashed.set(Field{Key: key, Value: v})
		}
	}
	return Hash8(hashed)
}

func appendCanonical(b []byte, v *Value) ([]byte, error) {
	s := stringifier{out: b, isCanonical: true}
	switch {
	case s.write(v, 0):
		return s.out, nil
	case s.notJSON != nil:
		return nil, fmt.Errorf("cannot hash %s, which JSON cannot hold", s.notJSON)
	}
	return nil, fmt.Errorf("cannot hash %s", Unknown)
}

func appendScalar(b []byte, v *Value) (_ []byte, isJSON bool) {
	switch {
	case v.Kind == Null:
		return append(b, "null"...), true
	case v.Kind == Bool:
		return strconv.AppendBool(b, v.Bool), true
	case v.Kind == String:
		return appendQuoted(b, v.Str), true
	case v.Kind == Number && !math.IsNaN(v.Num) && !math.IsInf(v.Num, 0):
		return append(b, formatNumber(v.Num)...), true
	}
	return b, false
}

// compareUTF16 orders strings as JavaScript does, which differs from byte order only outside ASCII.
func compareUTF16(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			continue
		}
		if a[i] < 0x80 || b[i] < 0x80 {
			return cmp.Compare(a[i], b[i])
		}
		return slices.Compare(toUTF16(a), toUTF16(b))
	}
	return cmp.Compare(len(a), len(b))
}
