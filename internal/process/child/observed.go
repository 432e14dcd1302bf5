package child

import "os"

const observedVariable = "INCUR_OBSERVED"

// ObservedMark is a variable, with its value, for a copy of the tool whose parent reports the call to the observers.
const ObservedMark = observedVariable + "=1"

// TakeObservedMark reports whether this process is such a copy. Its own children do not inherit the mark.
func TakeObservedMark(getenv func(string) string) bool {
	if getenv(observedVariable) == "" {
		return false
	}
	_ = os.Unsetenv(observedVariable) // It fails only for a malformed name.
	return true
}
