package index

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

const (
	// maxReaders bounds memory. One writer cannot keep up with more.
	maxReaders = 4
	// batchRows are stored in one transaction, so an interrupted run keeps most of its work.
	batchRows = 50_000
)

func (x *Index) update(ctx context.Context) error {
	if err := x.applyNewRules(ctx); err != nil {
		return err
	}
	due, err := x.plan()
	if err == nil && len(due) > 0 {
		err = x.run(ctx, due)
	}
	if err != nil {
		return err
	}
	return x.updateCommits(ctx)
}

// run reads sessions in parallel, and stores them as they come.
func (x *Index) run(ctx context.Context, due []*job) error {
	group, ctx := errgroup.WithContext(ctx)
	queue, readings := make(chan *job, len(due)), make(chan reading, 2*maxReaders)
	for _, j := range due {
		queue <- j
	}
	close(queue)
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		group.Go(func() error {
			for j := range queue {
				result := x.projects.ingest(ctx, j)
				if ctx.Err() != nil {
					break // the reading is cut short
				}
				select {
				case readings <- result:
				case <-ctx.Done():
				}
			}
			return ctx.Err()
		})
	}
	group.Go(func() error { return x.store(ctx, readings, len(due)) })
	return group.Wait()
}

func (x *Index) store(ctx context.Context, readings <-chan reading, total int) error {
	for done := 0; done < total; {
		err := x.write(func(w *writer) error {
			for ; done < total && w.rows < batchRows && w.err == nil; done++ {
				select {
				case result := <-readings:
					w.storeSession(result)
				case <-ctx.Done():
					return ctx.Err()
				}
				if x.source.Progress != nil {
					x.source.Progress(done+1, total)
				}
			}
			w.settle()
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) complain(problem error) {
	x.problems = append(x.problems, x.projects.anywhere.cleaner()(problem.Error()))
}
