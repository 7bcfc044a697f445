package flow

// Fingerprints tell whether code in two versions of a module is the same, whatever its layout, its
// comments, the order of its keys and the names of its variables.
type Fingerprints interface {
	// At covers the property or the variable whose name starts at an offset, and every constant and
	// function that it uses. At any other offset it covers the whole module.
	At(offset int) string
	// Effects covers the statements that declare nothing, and so may change any value.
	Effects() string
}

// FingerprintsOf parses a *source.File that is not broken once more. Package source sets it.
var FingerprintsOf func(file any) Fingerprints
