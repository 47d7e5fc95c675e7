"""Graphiti's own classes at work on a database. It prints one JSON value."""

import asyncio
import json
import sys
from datetime import datetime, timedelta, timezone

import pytz  # Neo4j's driver crashes on a zone of Python's own.
from graphiti_core import Graphiti
from graphiti_core.cross_encoder.client import CrossEncoderClient
from graphiti_core.edges import EntityEdge, EpisodicEdge
from graphiti_core.embedder.client import EmbedderClient
from graphiti_core.llm_client.client import LLMClient
from graphiti_core.nodes import EntityNode, EpisodeType, EpisodicNode
from graphiti_core.search.search_config_recipes import COMBINED_HYBRID_SEARCH_RRF

VECTOR = [0.6, 0.8]


class NoModel(LLMClient, CrossEncoderClient):
    async def _generate_response(self, *_, **__):
        raise AssertionError("no model is to be called")

    rank = _generate_response


class OneVector(EmbedderClient):
    async def create(self, input_data):
        return VECTOR


async def index(graphiti):
    await graphiti.build_indices_and_constraints()
    await graphiti.driver.execute_query("CALL db.awaitIndexes()")


async def load(graphiti, group):
    kinds = {"episodes": EpisodicNode, "entities": EntityNode, "facts": EntityEdge, "mentions": EpisodicEdge}
    found = {name: await kind.get_by_group_ids(graphiti.driver, [group]) for name, kind in kinds.items()}
    return {name: [it.model_dump(mode="json") for it in records] for name, records in found.items()}


async def search(graphiti, group, query):
    found = await graphiti.search_(query, COMBINED_HYBRID_SEARCH_RRF, [group])
    return {
        "episodes": [it.content for it in found.episodes],
        "entities": [it.name for it in found.nodes],
        "facts": [it.fact for it in found.edges],
    }


async def save(graphiti, group, odd_name):
    """Ana moves from Berlin to Lisbon, has two jobs at once, and a friend of whom no episode tells."""
    await index(graphiti)
    driver, saved = graphiti.driver, datetime(2025, 1, 10, tzinfo=timezone.utc)
    first = pytz.timezone("Europe/Berlin").localize(datetime(2020, 1, 1, 13))
    moved = datetime(2024, 6, 1, 20, tzinfo=timezone(timedelta(hours=8)))

    async def kept(kind, key, **fields):
        record = kind(uuid=f"{group}-{key}", group_id=group, created_at=saved, **fields)
        await record.save(driver)
        return record.uuid

    async def episode(name, content, at, source=EpisodeType.message):
        fields = dict(name=name, content=content, valid_at=at, source=source, source_description="chat")
        return await kept(EpisodicNode, name, **fields)

    async def entity(name, *labels):
        return await kept(EntityNode, name, name=name, labels=list(labels), name_embedding=VECTOR)

    async def fact(relation, name, sentence, episodes, **times):
        ends = dict(source_node_uuid=ana, target_node_uuid=await entity(name))
        fields = dict(name=relation, fact=sentence, episodes=episodes, fact_embedding=VECTOR)
        await kept(EntityEdge, f"to-{name}", **ends, **fields, **times)

    berlin = await episode("one", "Ana: I live in Berlin, and work at Acme and at Bolt", first)
    lisbon = await episode("two", "Ana(user): I moved to Lisbon", moved)
    await episode("three", "(assistant): Enjoy the sea", moved)
    await episode("four", '{"note": "tiles"}', moved, EpisodeType.json)
    await episode("five", "", moved)
    ana = await entity("Ana", "Person")
    await kept(EpisodicEdge, "mention", source_node_uuid=berlin, target_node_uuid=ana)
    await fact("LIVES_IN", "Berlin", "Ana lives in Berlin", [berlin], valid_at=first, invalid_at=moved, expired_at=saved)
    await fact("LIVES_IN", "Lisbon", "Ana lives in Lisbon", [lisbon], valid_at=moved)
    await fact("WORKS_AT", "Acme", "Ana works at Acme", [berlin], valid_at=first)
    await fact("WORKS_AT", "Bolt", "Ana works at Bolt", [berlin])
    await fact("SAILS_WITH", odd_name, f"Ana sails with {odd_name}", [], valid_at=moved)


async def carry_out(graphiti, action, arguments):
    print(json.dumps(await globals()[action](graphiti, *arguments)))
    await graphiti.close()


url, password, action, *arguments = sys.argv[1:]
model = NoModel(None)
# Made outside the loop, it builds no indexes unasked, so a search has only ours.
graphiti = Graphiti(url, "neo4j", password, llm_client=model, embedder=OneVector(), cross_encoder=model)
asyncio.run(carry_out(graphiti, action, arguments))
