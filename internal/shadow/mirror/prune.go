package mirror

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	maxIdle       = 14 * 24 * time.Hour
	maxExtraIdle  = time.Hour // for a slot beyond the usual ones
	pruneInterval = 24 * time.Hour
)

// Prune removes the unlocked slots that have long been idle or whose project is gone.
func Prune(ctx context.Context, cache string) error {
	shadows := filepath.Join(cache, shadowsFolder)
	entries, err := os.ReadDir(shadows)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, e := range entries {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		name, isLock := strings.CutSuffix(e.Name(), lockSuffix)
		if dir := filepath.Join(shadows, name); (isLock || e.IsDir()) && abandoned(dir) {
			err = errors.Join(err, removeSlot(dir))
		}
	}
	return err
}

// PruneIfDue prunes at most once a day, and otherwise costs one stat.
func PruneIfDue(ctx context.Context, cache string) error {
	marker := filepath.Join(cache, shadowsFolder, "pruned")
	if info, err := os.Stat(marker); err == nil && time.Since(info.ModTime()) < pruneInterval {
		return nil
	}
	if err := os.WriteFile(marker, []byte(time.Now().Format(time.RFC3339)), 0o600); err != nil {
		return err
	}
	return Prune(ctx, cache)
}

func abandoned(dir string) bool {
	marker, limit := filepath.Join(dir, rootFile), maxIdle
	if number, _ := strconv.Atoi(dir[strings.LastIndex(dir, "-")+1:]); number > usualSlots {
		limit = maxExtraIdle
	}
	info, err := os.Stat(marker)
	if err != nil || time.Since(info.ModTime()) > limit {
		return true
	}
	root, err := os.ReadFile(marker)
	if err == nil {
		_, err = os.Stat(string(root))
	}
	return errors.Is(err, fs.ErrNotExist)
}

func removeSlot(dir string) error {
	s, free, err := trySlot(dir)
	if !free {
		return err
	}
	defer s.release()
	if !abandoned(dir) {
		return nil // used since the caller looked
	}
	if err := removeTree(dir); err != nil {
		return err
	}
	_ = os.Remove(s.lock.Path()) // Windows keeps an open file; it is empty
	return nil
}
