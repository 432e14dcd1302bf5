package manual

// Usage, as a command's annotation, is what follows its name in a usage line that another framework has written.
type Usage string
