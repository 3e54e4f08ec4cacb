//go:build !linux && !darwin

package workspace

import "errors"

// Other systems cannot swap two files, so a file is always written in place.

func exchange(_, _ string) error       { return errors.ErrUnsupported }
func copyAttributes(_, _ string) error { return errors.ErrUnsupported }
