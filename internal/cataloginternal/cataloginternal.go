// Package cataloginternal gives the driver a part of package catalog that is not public API.
package cataloginternal

// Prepare takes a *catalog.Resolver and a catalog.Place, and reads the file without parsing it, so
// that the driver can first make room for its tree. Package catalog sets it, and so the types cannot
// be named here.
var Prepare func(resolver, place any) any
