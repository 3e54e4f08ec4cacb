package scope

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

// pythonLibrary lists the modules of Python's standard library.
const pythonLibrary = `
__future__ abc aifc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect builtins
bz2 calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall compression concurrent configparser
contextlib contextvars copy copyreg cprofile crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils
doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc
genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib
inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap
modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev
pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile
pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors
shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat
statistics string stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios
textwrap threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing
unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile
zipimport zlib zoneinfo`

var (
	// pythonTool matches the module of a runner, of a linter or of what they import.
	pythonTool = lazyregexp.New(`^(?:_?pytest(?:_\w+)?|py|pluggy|iniconfig|pygments|exceptiongroup|unittest|nose2?|hypothesis|xdist|coverage|tox|nox|` +
		`mypy|ruff|flake8|pylint|pyright|black|isort|pip|setuptools)$`)
	// startupModule matches what Python imports by itself, from wherever it finds it.
	startupModule = lazyregexp.New(`(?:^|/)(?:site|user)customize(?:\.py$|/)`)
	// importable matches a path that an import finds, and captures the name under which it does.
	importable = lazyregexp.New(`^(.*?)(?:/__init__\.pyw?|\.pyw?|(?:/index)?\.(?:[cm]?[jt]sx?|json|node)|/mod\.rs|\.rs)$`)
)

// shadowing protects a new file that would be found in place of something that judges.
func (s *Scope) shadowing(file string) protection {
	if startupModule.MatchString(strings.ToLower(file)) {
		return protection{allow: "config", reason: "would run whenever Python starts"}
	}
	if name := s.takenModule(file); name != "" {
		return protection{allow: "config", reason: "would take the place of Python's own " + name + ", unless it gets another name"}
	}
	if path.Ext(file) == ".pyi" && s.project.Has(stem(file)+".py") {
		return protection{allow: "config", reason: "would keep a type checker from reading " + stem(file) + ".py"}
	}
	for _, rival := range s.rivals(file) {
		if p := s.protectExisting(rival); p.allow != "" {
			return protection{allow: p.allow, reason: "could take the place of " + rival}
		}
	}
	return protection{}
}

// takenModule names the module of the library or of a tool that a new Python file would hide, or returns "".
func (s *Scope) takenModule(file string) string {
	if path.Ext(file) != ".py" {
		return ""
	}
	isModule := true
	for place := stem(file); place != "."; place = path.Dir(place) {
		name := strings.ToLower(path.Base(place))
		isTaken := pythonTool.MatchString(name) || isModule && slices.Contains(strings.Fields(pythonLibrary), name)
		// A project that has the package already is that tool, or has chosen to hide it.
		if isTaken && !s.project.Has(place+"/__init__.py") && s.isSearched(path.Dir(place)) {
			return name
		}
		isModule = name == "__init__"
	}
	return ""
}

// isSearched reports whether Python is likely to look for top-level modules in a folder.
func (s *Scope) isSearched(folder string) bool {
	if folder == "." || slices.Contains(s.reach().folders, folder) {
		return true
	}
	if s.project.Has(folder + "/__init__.py") {
		return false
	}
	// pytest searches a test's own folder, unless that is a package.
	return folder == "src" || slices.ContainsFunc(Under(s.project, folder), func(file string) bool {
		return path.Dir(file) == folder && (path.Ext(file) == ".py" && source.IsTestFile(file) || path.Base(file) == "pyproject.toml" || path.Base(file) == "setup.py")
	})
}

// rivals lists the existing files that an import or a file system could confuse with a new one.
func (s *Scope) rivals(file string) (rivals []string) {
	lower := strings.ToLower(file)
	name := importName(lower)
	isPython := path.Ext(lower) == ".py"
	isTopLevel := isPython && s.isSearched(path.Dir(importName(file)))
	for _, other := range s.project.All() {
		otherLower := strings.ToLower(other)
		if otherLower == lower {
			rivals = append(rivals, other)
			continue
		}
		if name == "" || !strings.Contains(otherLower, path.Base(name)) || isPython != (path.Ext(otherLower) == ".py") {
			continue
		}
		// Data is found by its full name, so a.json and a new a.js hide each other only if the new one is code.
		isSameName := importName(otherLower) == name && path.Ext(lower) != ".json"
		// A module hides a folder of its name that is no package, as tests.py does tests/.
		hidesFolder := isPython && path.Base(lower) != "__init__.py" && strings.HasPrefix(otherLower, name+"/")
		isSameModule := isTopLevel && path.Base(importName(otherLower)) == path.Base(name) && s.isSearched(path.Dir(importName(other)))
		if isSameName || hidesFolder || isSameModule {
			rivals = append(rivals, other)
		}
	}
	return rivals
}

func importName(file string) string {
	if found := importable.FindStringSubmatch(file); found != nil {
		return found[1]
	}
	return ""
}
