package secrets

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/zalando/go-keyring"
)

// The keyring's entries, all under one service:
//
//	NAME       the plain value
//	NAME.host  the host that it was saved for; absent if none
//	index      the saved names, since a keyring cannot be listed
//
// No secret's name can look like the last two.
const (
	service    = "wick"
	hostSuffix = ".host"
	indexEntry = "index"
)

var errFull = errors.New("the keyring holds as many secrets as Wick can list; remove one first")

// vault keeps records in the keyring.
type vault struct {
	gate   *gate
	get    func(service, user string) (string, error)
	set    func(service, user, value string) error
	delete func(service, user string) error
}

// There is one keyring, so every Store waits at the same gate.
var systemVault = newVault()

func newVault() *vault {
	return &vault{gate: newGate(), get: keyring.Get, set: keyring.Set, delete: keyring.Delete}
}

// load returns nil if nothing is saved under the name.
func (v *vault) load(ctx context.Context, name string) (*record, error) {
	return pass(ctx, v.gate, func(context.Context) (*record, error) { return v.readRecord(name) })
}

func (v *vault) save(ctx context.Context, name string, next *record) error {
	_, err := pass(ctx, v.gate, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, v.writeRecord(ctx, name, next)
	})
	return err
}

func (v *vault) remove(ctx context.Context, name string) (existed bool, err error) {
	return pass(ctx, v.gate, func(ctx context.Context) (bool, error) {
		old, err := v.readRecord(name)
		if err != nil {
			return false, err
		}
		names, err := v.readIndex(ctx)
		if err != nil {
			return false, err
		}
		names = slices.DeleteFunc(names, func(listed string) bool { return listed == name })
		return old != nil, v.write(entry{name, ""}, entry{name + hostSuffix, ""}, entry{indexEntry, strings.Join(names, " ")})
	})
}

// hosts maps each saved name to its host. It also looks for the known names,
// which another program can have saved without the index.
func (v *vault) hosts(ctx context.Context, known []string) (map[string]string, error) {
	return pass(ctx, v.gate, func(ctx context.Context) (map[string]string, error) {
		names, err := v.readIndex(ctx)
		if err != nil {
			return nil, err
		}
		hosts := map[string]string{}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(append(names, known...)))) {
			saved, err := v.readRecord(name)
			if err != nil {
				return nil, err
			}
			if saved != nil {
				hosts[name] = saved.host
			}
		}
		return hosts, nil
	})
}

func (v *vault) readRecord(name string) (*record, error) {
	value, err := v.read(name)
	if value == "" {
		return nil, err
	}
	host, err := v.read(name + hostSuffix)
	return &record{value: value, host: host}, err
}

func (v *vault) writeRecord(ctx context.Context, name string, next *record) error {
	oldHost, err := v.read(name + hostSuffix)
	if err != nil {
		return err
	}
	names, err := v.readIndex(ctx)
	if err != nil {
		return err
	}
	var changes []entry
	if !slices.Contains(names, name) {
		index := strings.Join(append(names, name), " ")
		if len(index) > maxEntryBytes {
			return errFull
		}
		changes = append(changes, entry{indexEntry, index})
	}
	if oldHost != next.host {
		// The old value goes first, so that failing halfway leaves no key bound to the wrong host.
		changes = append(changes, entry{name, ""}, entry{name + hostSuffix, next.host})
	}
	return v.write(append(changes, entry{name, next.value})...)
}

// readIndex is the last read before any change. It fails if the caller left while
// a prompt was open, so that a change reported as failed does not happen later.
func (v *vault) readIndex(ctx context.Context) ([]string, error) {
	index, err := v.read(indexEntry)
	if err != nil {
		return nil, err
	}
	return strings.Fields(index), ctx.Err()
}

// read returns "" for an absent entry.
func (v *vault) read(user string) (string, error) {
	value, err := v.get(service, user)
	if errors.Is(err, keyring.ErrNotFound) {
		return "", nil
	}
	if err != nil {
		return "", unavailable(err)
	}
	return value, nil
}

// entry is a change to the keyring. An empty value deletes.
type entry struct{ user, value string }

func (v *vault) write(changes ...entry) error {
	for _, change := range changes {
		var err error
		if change.value == "" {
			err = v.delete(service, change.user)
		} else {
			err = v.set(service, change.user, change.value)
		}
		if err != nil && !errors.Is(err, keyring.ErrNotFound) {
			return unavailable(err)
		}
	}
	return nil
}
