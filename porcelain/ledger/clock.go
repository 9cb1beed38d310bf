package ledger

import (
	"os"
	"reflect"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// epoch says how the wall clock was set when a file's times were written. Reading the file moves them
// by as much as the clock has been set since, so that their order and their ages stay true.
type epoch struct {
	// Boot names this run of the machine, and Booted is when that began by the wall clock, in milliseconds.
	Boot   string `json:"boot"`
	Booted int64  `json:"booted"`
}

var thisBoot = sync.OnceValue(bootID)

func currentEpoch() epoch {
	var up unix.Timespec
	if thisBoot() == "" || unix.ClockGettime(uptimeClock, &up) != nil {
		return epoch{}
	}
	return epoch{thisBoot(), time.Now().Add(-time.Duration(up.Nano())).UnixMilli()}
}

// Less than this may be the time between reading one clock and the other.
const smallestJump = time.Second

// follow brings the times in a document, which was read from file, onto today's clock.
func (e *epoch) follow(document any, file string) {
	now := currentEpoch()
	jump := time.Duration(now.Booted-e.Booted) * time.Millisecond
	if sameBoot := e.Boot == now.Boot && now.Boot != ""; !sameBoot {
		// Nothing counts the time that a machine is off, but no file was written in the future.
		*e, jump = now, 0
		if info, err := os.Stat(file); err == nil {
			jump = min(0, time.Since(info.ModTime()))
		}
	}
	if jump.Abs() >= smallestJump {
		*e = now
		shiftTimes(reflect.ValueOf(document), jump)
	}
}

// shiftTimes finds the times by their type, so that none can be forgotten.
func shiftTimes(v reflect.Value, by time.Duration) {
	switch v.Kind() {
	case reflect.Pointer:
		shiftTimes(v.Elem(), by)
	case reflect.Slice, reflect.Map:
		for _, element := range v.Seq2() {
			shiftTimes(element, by)
		}
	case reflect.Struct:
		if at, isTime := reflect.TypeAssert[time.Time](v); !isTime {
			for field, value := range v.Fields() {
				if field.IsExported() {
					shiftTimes(value, by)
				}
			}
		} else if v.CanSet() && !at.IsZero() {
			v.Set(reflect.ValueOf(at.Add(by)))
		}
	}
}
