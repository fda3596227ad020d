package catalogs

// Overlay lets the tests lay one catalog over another without files.
var Overlay = (*Catalog).overlay
