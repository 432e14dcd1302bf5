// Package tokens estimates what a text costs a language model.
package tokens

// Estimate returns about how many tokens the o200k tokenizer makes of text.
func Estimate(text []byte) int { return (len(text) + 2) / 3 }
