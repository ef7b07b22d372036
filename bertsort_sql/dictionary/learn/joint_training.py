"""Train the network and the dictionary together by backpropagation, as the paper does."""

import time
from collections.abc import Iterator

import numpy as np
import torch
from torch import nn

from bertsort_sql.dictionary.learn.id_weights import PRECISION
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.learn.network import Network, widened
from bertsort_sql.dictionary.rows.batches import Chunk, Rows
from bertsort_sql.errors import DataError
from bertsort_sql.support.progress import Progress

_ADAM_EPSILON = 1e-7
_MOMENTS = ("exp_avg", "exp_avg_sq")
_STIFFEST = 1e4
_DIVERGED = 100


class JointTrainer:
    """One run's training. All ID columns share one table, so that a step is one sparse update."""

    def __init__(self, model: Model, rows: Rows) -> None:
        self.model, self.rows, self.settings = model, rows, model.settings
        self.network = Network(model)
        self._starts = np.cumsum([0, *(column.n_ids for column in model.columns)])
        self._shuffle = np.random.default_rng([self.settings.seed, model.runs])
        self._copies = model.copies()
        self._prepare_dictionary()
        n_earlier = int(model.columns[0].n_rows.sum())
        self._optimisers = (
            torch.optim.Adam(
                self.network.parameters(),
                self.settings.learning_rate,
                eps=_ADAM_EPSILON,
                weight_decay=self.settings.weight_decay / max(n_earlier + self.n_training_rows, 1),
                fused=True,
            ),
            torch.optim.SparseAdam(
                [self.dictionary], self.settings.dictionary_learning_rate, eps=_ADAM_EPSILON
            ),
        )
        if model.tensors:
            self._restore_optimisers()

    def train(self) -> list[Metric]:
        """Leave the epoch with the least validation loss in the model. Returns the curves."""
        untrained_loss, best_loss = self._loss(validation=False), self._loss(validation=True)
        curves = self._curve_points(0, untrained_loss, best_loss)
        self._save()
        # With nothing to stop on, as in a small online batch, each row is learned once.
        epochs = 1 if best_loss is None else self.settings.epochs
        best_epoch = 0
        for epoch in range(1, epochs + 1):
            if untrained_loss is None or epoch > best_epoch + self.settings.patience:
                break
            started = time.thread_time()
            train_loss = self.run_epoch(epoch)
            curves.append(Metric("epoch_seconds", time.thread_time() - started, "network", epoch))
            if not train_loss <= _DIVERGED * max(untrained_loss, self.model.task.unit**2):
                raise DataError(
                    f"The loss diverged in epoch {epoch}, from {untrained_loss:.4g} to "
                    f"{train_loss:.4g}. Lower learning_rate or dictionary_learning_rate."
                )
            loss = self._loss(validation=True)
            curves += self._curve_points(epoch, train_loss, loss)
            if loss is None or best_loss is None or loss < best_loss:
                best_epoch, best_loss = epoch, loss
                self._save()
        learned = (self.dictionary, *self.network.parameters())
        return [
            *curves,
            Metric("best_epoch", best_epoch),
            Metric("epoch_rows", self.n_training_rows),
            Metric("parameters", sum(each.numel() for each in learned)),
        ]

    def run_epoch(self, epoch: int) -> float:
        total, weight = 0.0, 0.0
        progress = Progress(f"epoch {epoch}, rows", self.n_training_rows)
        for chunk in self._chunks(validation=False, shuffle=self._shuffle):
            chunk = chunk.take(self._shuffle.permutation(chunk.size))
            outcomes = self.model.task.outcomes(chunk.target)
            row_weights = self._copies.row_weights(chunk)[:, -1]
            given = (torch.tensor(each).float() for each in (outcomes, row_weights))
            whole = (self.network.inputs(chunk), self._slots(chunk), *given)
            scores = []
            for batch in zip(*(part.split(self.batch_size) for part in whole), strict=True):
                scores.append(self._step(*batch))
                progress.advance(len(scores[-1]))
            with np.errstate(all="ignore"):
                found = torch.cat(scores).double().numpy()
                total += self.model.task.total_loss(found, outcomes, row_weights)
            weight += row_weights.sum()
        return total / weight

    def _step(
        self,
        inputs: torch.Tensor,
        slots: torch.Tensor,
        outcomes: torch.Tensor,
        row_weights: torch.Tensor,
    ) -> torch.Tensor:
        effects = nn.functional.embedding(slots, self.dictionary, sparse=True)
        scores = self.network(inputs, effects)
        if self.model.task.kind == "regression":
            losses = nn.functional.mse_loss(scores, outcomes, reduction="none") / 2
        elif self.model.task.kind == "binary":
            losses = nn.functional.binary_cross_entropy_with_logits(
                scores, outcomes, reduction="none"
            )
        else:
            losses = nn.functional.cross_entropy(scores, outcomes, reduction="none")
        loss = (losses.reshape(-1) * row_weights).mean()
        anchor, stiffness = nn.functional.embedding(slots, self._prior).chunk(2, dim=-1)
        penalty = (stiffness * (effects - anchor).square()).sum() / (2 * len(inputs))
        (loss + penalty).backward()
        for optimiser in self._optimisers:
            optimiser.step()
            optimiser.zero_grad()
        return scores.detach()

    def _prepare_dictionary(self) -> None:
        """Tie each weight to what is known of it, spreading that tie over the ID's rows."""
        fold, columns = self.model.validation_fold, self.model.columns
        counts = np.zeros(self._starts[-1], dtype=np.int64)
        for chunk in self._chunks(validation=False):
            np.add.at(counts, self._slots(chunk).numpy().reshape(-1), 1)
        self.n_training_rows = int(counts.sum()) // len(columns)
        # A small table still needs enough steps in an epoch for early stopping to mean something.
        self.batch_size = self.settings.batch_size or min(2048, max(32, self.n_training_rows // 40))

        anchor = np.concatenate([each.weights[:, fold] + each.centre[fold] for each in columns])
        precision = np.concatenate(
            [each.evidence[PRECISION, :, fold] + min(each.shrinkage, _STIFFEST) for each in columns]
        )
        stiffness = precision / np.maximum(counts, 1)[:, None]
        self._prior = torch.tensor(np.hstack([anchor, stiffness]), dtype=torch.float32)
        if self.settings.init == "random":
            is_new = np.concatenate([each.n_rows == 0 for each in columns]) & (counts > 0)
            anchor[is_new] += self._shuffle.normal(scale=0.05, size=anchor[is_new].shape)
        self.dictionary = nn.Parameter(torch.tensor(anchor, dtype=torch.float32))

    def _chunks(
        self, validation: bool, shuffle: np.random.Generator | None = None
    ) -> Iterator[Chunk]:
        for chunk in self.rows.sample(self.settings.network_rows, shuffle):
            wanted = (chunk.folds == self.model.validation_fold) == validation
            if wanted.any():
                yield chunk.take(wanted)

    def _slots(self, chunk: Chunk) -> torch.Tensor:
        return torch.from_numpy(chunk.ids + self._starts[:-1])

    def _loss(self, validation: bool) -> float | None:
        task, total, weight = self.model.task, 0.0, 0.0
        for chunk in self._chunks(validation):
            scores = self.network.scores(
                chunk, self.dictionary.detach()[self._slots(chunk)].numpy()
            )
            row_weights = self._copies.row_weights(chunk)[:, -1]
            total += task.total_loss(scores, task.outcomes(chunk.target), row_weights)
            weight += row_weights.sum()
        return total / weight if weight else None

    @staticmethod
    def _curve_points(epoch: int, train: float | None, validation: float | None) -> list[Metric]:
        losses = {"train_loss": train, "validation_loss": validation}
        return [
            Metric(name, loss, "network", epoch)
            for name, loss in losses.items()
            if loss is not None
        ]

    def _save(self) -> None:
        dense, sparse = self._optimisers
        tensors = dict(self.network.state_dict())
        if dense.state:
            for name, parameter in self.network.named_parameters():
                tensors |= {f"{name}.{key}": dense.state[parameter][key] for key in _MOMENTS}
            state = sparse.state[self.dictionary]
            tensors["steps"] = torch.tensor([int(state["step"])])
            moments = np.stack([state[key].numpy() for key in _MOMENTS])
            parts = np.split(moments, self._starts[1:-1], axis=1)
            for column, part in zip(self.model.columns, parts, strict=True):
                if self.model.keeps_state:
                    column.moments = part
        self.model.tensors = {name: each.numpy().copy() for name, each in tensors.items()}

    def _restore_optimisers(self) -> None:
        tensors = self.model.tensors
        if "steps" not in tensors:
            return
        dense, sparse = self._optimisers
        steps = int(tensors["steps"][0])
        for name, parameter in self.network.named_parameters():
            dense.state[parameter] = {
                "step": torch.tensor(float(steps)),
                **{key: widened(tensors[f"{name}.{key}"], parameter) for key in _MOMENTS},
            }
        moments = np.concatenate([column.moments for column in self.model.columns], axis=1)
        sparse.state[self.dictionary] = {
            "step": steps,
            **dict(zip(_MOMENTS, torch.tensor(moments, dtype=torch.float32), strict=True)),
        }
