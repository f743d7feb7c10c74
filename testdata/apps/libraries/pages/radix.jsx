import * as R from '@radix-ui/themes';
import '@radix-ui/themes/styles.css';
import { useState } from 'react';
import { numbered, show } from './show.js';

show(function Controls({ say }) {
  const [grid, setGrid] = useState(false);
  const tell = (name) => (value) => say(name, value);
  const select = (name, values) => (
    <R.Select.Root onValueChange={tell(name.toLowerCase())}>
      <R.Select.Trigger aria-label={name} placeholder="Choose" />
      <R.Select.Content>{values.map((value) => <R.Select.Item key={value} value={value}>{value}</R.Select.Item>)}</R.Select.Content>
    </R.Select.Root>
  );
  const { DropdownMenu: Menu, ContextMenu, Dialog, Popover, Tabs, SegmentedControl } = R;
  return (
    <R.Theme>
      <R.Flex direction="column" gap="4">
        <R.TextField.Root aria-label="Name" onChange={(event) => say('name', event.target.value)} />
        {select('Stock', numbered)}
        <form>
          <label><R.Checkbox onCheckedChange={tell('gift')} /> Gift wrap</label>
          <label><R.Switch onCheckedChange={tell('sound')} /> Sound</label>
          <R.RadioGroup.Root onValueChange={tell('size')}>
            {['Small', 'Large'].map((size) => <R.RadioGroup.Item key={size} value={size}>{size}</R.RadioGroup.Item>)}
          </R.RadioGroup.Root>
        </form>
        <R.Slider defaultValue={[20]} step={10} onValueCommit={tell('volume')} />
        <SegmentedControl.Root defaultValue="Day" onValueChange={tell('span')}>
          {['Day', 'Week'].map((span) => <SegmentedControl.Item key={span} value={span}>{span}</SegmentedControl.Item>)}
        </SegmentedControl.Root>
        <Tabs.Root defaultValue="details">
          <Tabs.List><Tabs.Trigger value="details">Details</Tabs.Trigger><Tabs.Trigger value="reviews">Reviews</Tabs.Trigger></Tabs.List>
          <Tabs.Content value="details">Made of oak</Tabs.Content>
          <Tabs.Content value="reviews">No reviews yet</Tabs.Content>
        </Tabs.Root>
        <R.Tooltip content="Copies the link"><R.Button>Share</R.Button></R.Tooltip>
        <Menu.Root>
          <Menu.Trigger><R.Button>Actions</R.Button></Menu.Trigger>
          <Menu.Content>
            <Menu.CheckboxItem checked={grid} onCheckedChange={(on) => (setGrid(on), say('grid', on))}>Grid</Menu.CheckboxItem>
            <Menu.Sub>
              <Menu.SubTrigger>Move to</Menu.SubTrigger>
              <Menu.SubContent><Menu.Item onSelect={() => say('moved', 'Archive')}>Archive</Menu.Item></Menu.SubContent>
            </Menu.Sub>
          </Menu.Content>
        </Menu.Root>
        <ContextMenu.Root>
          <ContextMenu.Trigger><R.Card>report.pdf</R.Card></ContextMenu.Trigger>
          <ContextMenu.Content><ContextMenu.Item onSelect={() => say('file', 'renamed')}>Rename</ContextMenu.Item></ContextMenu.Content>
        </ContextMenu.Root>
        <Dialog.Root>
          <Dialog.Trigger><R.Button>Edit</R.Button></Dialog.Trigger>
          <Dialog.Content aria-describedby={undefined}>
            <Dialog.Title>Edit task</Dialog.Title>
            {select('Priority', ['Low', 'High'])}
            <Dialog.Close><R.Button>Save</R.Button></Dialog.Close>
          </Dialog.Content>
        </Dialog.Root>
        <Popover.Root>
          <Popover.Trigger><R.Button>Comment</R.Button></Popover.Trigger>
          <Popover.Content><R.TextArea placeholder="Write" onChange={(event) => say('comment', event.target.value)} /></Popover.Content>
        </Popover.Root>
        <R.ScrollArea style={{ height: 80 }}>
          {numbered.slice(0, 30).map((name) => <p key={name}><R.Button onClick={() => say('bought', name)}>Buy {name}</R.Button></p>)}
        </R.ScrollArea>
      </R.Flex>
    </R.Theme>
  );
});
