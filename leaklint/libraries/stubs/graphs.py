"""Libraries of graph networks and their data sets."""

from leaklint.libraries.stub import Stub, each
from leaklint.libraries.training import graphs, loaders

_EDGES = """train_pos_edge_index val_pos_edge_index val_neg_edge_index test_pos_edge_index
    test_neg_edge_index"""

STUBS = (
    Stub(
        ("torch_geometric",),
        {
            "datasets.*": loaders.graphs,
            **each("DataLoader DenseDataLoader", loaders.batches),
            "NeighborLoader": graphs.around_nodes,
            **each("LinkNeighborLoader LinkLoader HGTLoader", graphs.around_some),
        },
        methods={"__call__": graphs.is_called},
        attributes={
            **each("train_mask val_mask valid_mask test_mask", graphs.mask),
            **each(_EDGES, graphs.edges),
        },
    ),
    Stub(
        ("dgl",),
        {"data.*": graphs.published, "GraphDataLoader": loaders.batches},
        attributes={"ndata": graphs.NodeData},
    ),
    Stub(
        ("ogb",),
        {"ogb.*": graphs.published, "Evaluator": lambda call: graphs.Evaluator()},
        methods={"get_idx_split": graphs.index_split},
    ),
)
