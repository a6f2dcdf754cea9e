package index

import "context"

// Landings returns what is known of whether commits are in tip's history. One
// that was ever found on the default branch stays there.
func (db *DB) Landings(ctx context.Context, tip string, commits []string) (map[string]bool, error) {
	missedBy, err := db.pairs(ctx, `SELECT hash, missed_by FROM landing
		WHERE hash IN (SELECT value FROM json_each(?)) AND missed_by IN ('', ?)`, list(commits), tip)
	landed := make(map[string]bool, len(missedBy))
	for hash, by := range missedBy {
		landed[hash] = by == ""
	}
	return landed, err
}

// RememberLandings records that commits are in the history of the default
// branch or, given missedBy, that this tip of it lacks them.
func (db *DB) RememberLandings(ctx context.Context, commits []string, missedBy string) error {
	if len(commits) == 0 {
		return nil
	}
	return db.exec(ctx, "REPLACE INTO landing SELECT value, ? FROM json_each(?)", missedBy, list(commits))
}
