package rt

import (
	"archive/zip"
	"io/fs"
	"os"
	"sync"

	"example.com/jvmsa/vm/internal/classfile"
)

// bootPath holds the directories and jars that the boot loader searches beside the image.
type bootPath struct {
	opened           sync.Map // from a path to its fs.FS
	appendedPackages map[string]string
}

// readBootClass returns nil when the boot loader has no such class.
func (vm *VM) readBootClass(name string) (data []byte, source string) {
	all, pkg := &vm.modules, classfile.PackageOf(name)
	all.RLock()
	module := vm.Boot.modules.byPackage[pkg]
	booting := all.base.object == Null
	all.RUnlock()

	if module == nil && !booting {
		if data, source = all.bootPath.search(vm.Options.BootClassPath, name); data != nil {
			all.Lock()
			defer all.Unlock()
			if all.bootPath.appendedPackages == nil {
				all.bootPath.appendedPackages = map[string]string{}
			}
			all.bootPath.appendedPackages[pkg] = source
		}
		return data, source
	}
	moduleName := javaBase
	if module != nil {
		moduleName = module.Name
	}
	if data, source = all.bootPath.search(vm.Options.Patches[moduleName], name); data != nil {
		return data, source
	}
	data, _ = vm.Image.Class(moduleName, classfile.ToUTF8(name)) // what cannot be read is not found
	return data, "jrt:/" + moduleName
}

func (p *bootPath) search(entries []string, name string) (data []byte, source string) {
	for _, entry := range entries {
		if data, err := fs.ReadFile(p.open(entry), classfile.ToUTF8(name)+".class"); err == nil {
			return data, entry
		}
	}
	return nil, ""
}

func (p *bootPath) open(entry string) fs.FS {
	known, ok := p.opened.Load(entry)
	if !ok {
		known = os.DirFS(entry)
		if jar, err := zip.OpenReader(entry); err == nil {
			known = jar
		}
		known, _ = p.opened.LoadOrStore(entry, known)
	}
	return known.(fs.FS)
}
