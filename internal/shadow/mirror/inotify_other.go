//go:build !linux

package mirror

import "errors"

// A watch needs Linux. Elsewhere a tracker scans every time.
type watch struct{ reshaped bool }

func newWatch(string, int) *watch        { return nil }
func (*watch) add(string, bool) error    { return errors.ErrUnsupported }
func (*watch) addWithFiles(string) error { return errors.ErrUnsupported }
func (*watch) collect(paths) bool        { return false }
func (*watch) close()                    {}
