package webhook

import "time"

const (
	// An id must outlive the span in which its signed timestamp is accepted.
	rememberFor = time.Hour
	maxSeen     = 100_000
)

// seen remembers the ids of recent deliveries.
type seen struct {
	ids   map[string]bool
	order []record // oldest first, with only ID and At
}

func (s *seen) add(id string, at int64) {
	if id == "" || s.ids[id] {
		return
	}
	if s.ids == nil {
		s.ids = map[string]bool{}
	}
	s.ids[id] = true
	s.order = append(s.order, record{ID: id, At: at})
}

// prune forgets the ids that are too old, or too many.
func (s *seen) prune(now time.Time) {
	oldest := now.Add(-rememberFor).Unix()
	for len(s.order) > maxSeen || len(s.order) > 0 && s.order[0].At < oldest {
		delete(s.ids, s.order[0].ID)
		s.order = s.order[1:]
	}
}
