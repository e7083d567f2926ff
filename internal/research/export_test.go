package research

import "context"

var PlainText, WebLink = plainText, webLink

func (l *Library) Prune(ctx context.Context, keep int) error { return l.data.prune(ctx, keep) }
