package rt

import (
	"archive/zip"
	"io/fs"
	"maps"
	"os"
	"strings"
	"sync"

	"example.com/jvmsa/vm/internal/classfile"
)

// bootPath holds the directories and jars that the boot loader searches beside the image.
type bootPath struct {
	opened sync.Map // from a path to its fs.FS

	mu       sync.Mutex
	appended []string
	packages map[string]string // where the classes of appended came from
}

// AppendToBootPath adds a directory or a jar to those that the boot loader searches last.
func (vm *VM) AppendToBootPath(entry string) {
	vm.bootPath.mu.Lock()
	defer vm.bootPath.mu.Unlock()
	vm.bootPath.open(entry) // now, since an agent may delete a temporary jar
	vm.bootPath.appended = append(vm.bootPath.appended, entry)
}

// readBootClass returns nil when the boot loader has no such class.
func (vm *VM) readBootClass(name string) (data []byte, source string) {
	module := vm.Modules.OfPackage(vm.Boot, classfile.PackageOf(name))
	if module == nil {
		return vm.bootPath.searchAppended(name)
	}
	if data, source = vm.bootPath.search(vm.Options.Patches[module.Name], name); data != nil {
		return data, source
	}
	data, _ = vm.Image.Class(module.Name, classfile.ToUTF8(name)) // what cannot be read is not found
	return data, "jrt:/" + module.Name
}

func (p *bootPath) searchAppended(name string) (data []byte, source string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if data, source = p.search(p.appended, name); data != nil {
		p.packages[classfile.PackageOf(name)] = source
	}
	return data, source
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

// BootPackages returns the packages in which the boot loader has defined a class,
// each with where it came from.
func (vm *VM) BootPackages() map[string]string {
	vm.bootPath.mu.Lock()
	packages := maps.Clone(vm.bootPath.packages)
	vm.bootPath.mu.Unlock()
	for _, c := range vm.Boot.Classes() {
		if c.File != nil && c.Module != nil && strings.HasPrefix(c.Module.Location, "jrt:") {
			packages[c.Package()] = c.Module.Location
		}
	}
	return packages
}
