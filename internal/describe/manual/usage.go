package manual

// Usage is an annotation: what follows the command's name in a usage line that another framework has written.
type Usage string
